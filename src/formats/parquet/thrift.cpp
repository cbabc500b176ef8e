#include "formats/parquet/thrift.h"

namespace skiff::parquet {
namespace {
constexpr int kDeepestThrift = 16;
constexpr size_t kLongListSize = 15;

/// Outside a struct, a boolean takes a byte.
void skip_element(ByteCursor& in, int type, int depth) {
  const auto wire = static_cast<Wire>(type);
  skip_thrift(in, wire == Wire::kTrue || wire == Wire::kFalse ? Wire::kByte : wire, depth + 1);
}

uint64_t list_size(ByteCursor& in, uint8_t head) {
  return head >> 4 == kLongListSize ? in.varint() : head >> 4;
}
}  // namespace

void skip_thrift(ByteCursor& in, Wire wire, int depth) {
  require(depth < kDeepestThrift, "its metadata is nested too deeply");
  switch (wire) {
    case Wire::kTrue:
    case Wire::kFalse:
      return;
    case Wire::kByte:
    case Wire::kDouble:
      in.take(wire == Wire::kByte ? 1 : 8);
      return;
    case Wire::kI16:
    case Wire::kI32:
    case Wire::kI64:
      in.varint();
      return;
    case Wire::kBinary:
      read_thrift_bytes(in);
      return;
    case Wire::kList:
    case Wire::kSet: {
      const uint8_t head = in.byte();
      for (uint64_t left = list_size(in, head); left > 0; --left) skip_element(in, head & 15, depth);
      return;
    }
    case Wire::kMap: {
      uint64_t left = in.varint();
      for (const uint8_t types = left > 0 ? in.byte() : 0; left > 0; --left) {
        skip_element(in, types >> 4, depth);
        skip_element(in, types & 15, depth);
      }
      return;
    }
    case Wire::kStruct:
      return read_thrift_struct(in, [&](int64_t, Wire field) {
        skip_thrift(in, field, depth + 1);
        return true;
      });
  }
  damaged("its metadata has a field of an unknown type");
}

uint64_t read_struct_count(ByteCursor& in) {
  const uint8_t head = in.byte();
  const uint64_t size = list_size(in, head);
  require(size <= in.left() && (size == 0 || static_cast<Wire>(head & 15) == Wire::kStruct),
          "its metadata has a bad list");
  return size;
}

void write_list_start(Wire element, size_t size, ByteSink& out) {
  out.put<uint8_t>((std::min(size, kLongListSize) << 4) | static_cast<size_t>(element));
  if (size >= kLongListSize) out.varint(size);
}

void write_thrift_bytes(std::string_view value, ByteSink& out) {
  out.varint(value.size());
  out.append(value);
}

void ThriftStruct::bytes(int id, std::string_view value) {
  start(id, Wire::kBinary);
  write_thrift_bytes(value, *out_);
}

void ThriftStruct::list(int id, Wire element, size_t size) {
  start(id, Wire::kList);
  write_list_start(element, size, *out_);
}
}  // namespace skiff::parquet
