#pragma once
#include <string_view>

#include "formats/parquet/byte_cursor.h"
#include "formats/parquet/byte_sink.h"

// Thrift's compact protocol, in which page headers and footers are stored.
namespace skiff::parquet {
enum class Wire : uint8_t {
  kTrue = 1,
  kFalse,
  kByte,
  kI16,
  kI32,
  kI64,
  kDouble,
  kBinary,
  kList,
  kSet,
  kMap,
  kStruct
};

/// A field's id and type as one number, to switch on.
constexpr int64_t field_key(int64_t id, Wire wire) { return (id * 16) + static_cast<int64_t>(wire); }

/// Passes over the value of a field.
void skip_thrift(ByteCursor& in, Wire wire, int depth = 0);

/// Calls `read` with the id and type of each field of a struct, and skips those for which it returns false.
template <class Read>
void read_thrift_struct(ByteCursor& in, const Read& read) {
  int64_t id = 0;
  while (const uint8_t head = in.byte()) {
    id = head >> 4 == 0 ? static_cast<int16_t>(in.zigzag()) : id + (head >> 4);
    const auto wire = static_cast<Wire>(head & 15);
    if (!read(id, wire)) skip_thrift(in, wire);
  }
}

/// The size of a list, whose structs follow.
uint64_t read_struct_count(ByteCursor& in);

inline std::string_view read_thrift_bytes(ByteCursor& in) {
  const uint64_t size = in.varint();
  return {reinterpret_cast<const char*>(in.take(size)), size};
}

/// Writes the fields of one struct, whose ids ascend by at most 15 at a time.
class ThriftStruct {
 public:
  explicit ThriftStruct(ByteSink& out) : out_(&out) {}

  /// The caller writes the value.
  void start(int id, Wire wire) {
    out_->put<uint8_t>(((id - std::exchange(last_id_, id)) << 4) | static_cast<int>(wire));
  }
  /// Requires: it is not negative.
  void number(int id, Wire wire, auto value) {
    start(id, wire);
    out_->varint(static_cast<uint64_t>(value) << 1);
  }
  void bytes(int id, std::string_view value);
  /// The caller writes the elements.
  void list(int id, Wire element, size_t size);
  ThriftStruct inner(int id) {
    start(id, Wire::kStruct);
    return ThriftStruct(*out_);
  }
  void end() { out_->put<uint8_t>(0); }

 private:
  ByteSink* out_;
  int last_id_ = 0;
};

void write_list_start(Wire element, size_t size, ByteSink& out);
void write_thrift_bytes(std::string_view value, ByteSink& out);
}  // namespace skiff::parquet
