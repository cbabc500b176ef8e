#include "formats/parquet/page_header.h"

#include "errors/function_ref.h"
#include "formats/parquet/byte_cursor.h"

namespace skiff::parquet {
namespace {
/// The field types of Thrift's compact protocol that page headers use.
enum class Wire : uint8_t { kTrue = 1, kFalse, kByte, kI16, kI32, kI64, kDouble, kBinary, kStruct = 12 };

constexpr int kDeepestHeader = 8;

/// Calls `read` for each field of a struct, and skips those for which it returns false.
void read_thrift_struct(ByteCursor& in, int depth, FunctionRef<bool(int64_t, Wire)> read) {
  require(depth < kDeepestHeader, "a page header is nested too deeply");
  int64_t id = 0;
  while (const uint8_t head = in.byte()) {
    id = head >> 4 == 0 ? static_cast<int16_t>(in.zigzag()) : id + (head >> 4);
    const auto wire = static_cast<Wire>(head & 15);
    if (read(id, wire)) continue;
    switch (wire) {
      case Wire::kTrue:
      case Wire::kFalse:
        break;
      case Wire::kByte:
        in.take(1);
        break;
      case Wire::kI16:
      case Wire::kI32:
      case Wire::kI64:
        in.varint();
        break;
      case Wire::kDouble:
        in.take(8);
        break;
      case Wire::kBinary:
        in.take(in.varint());
        break;
      case Wire::kStruct:
        read_thrift_struct(in, depth + 1, [](int64_t, Wire) { return false; });
        break;
      default:
        damaged("a page header has a field of an unknown type");
    }
  }
}

template <class T>
bool read_header_number(ByteCursor& in, T& field) {
  const int64_t value = in.zigzag();
  require(value >= 0 && value <= (sizeof(T) == 1 ? UINT8_MAX : INT32_MAX), "a page header has a bad number");
  field = static_cast<T>(value);
  return true;
}

/// Reads a field of the struct that is field `outer` of the header.
bool read_page_detail(ByteCursor& in, PageHeader& header, int64_t outer, int64_t id, Wire wire) {
  constexpr int64_t kDataField = 5;
  constexpr int64_t kDataV2Field = 8;
  if (outer == kDataV2Field && id == 7) header.is_compressed = wire != Wire::kFalse;
  if (wire != Wire::kI32) return false;
  if (id == 1) return read_header_number(in, header.entries);
  if (id == (outer == kDataV2Field ? 4 : 2)) return read_header_number(in, header.encoding);
  if (outer == kDataField && id == 3) return read_header_number(in, header.definition_encoding);
  if (outer == kDataField && id == 4) return read_header_number(in, header.repetition_encoding);
  if (outer == kDataV2Field && id == 5) return read_header_number(in, header.definition_bytes);
  if (outer == kDataV2Field && id == 6) return read_header_number(in, header.repetition_bytes);
  return false;
}
}  // namespace

PageHeader parse_page_header(const Buffer& bytes) {
  ByteCursor in(bytes);
  PageHeader header;
  int required_fields = 0;
  read_thrift_struct(in, 0, [&](int64_t id, Wire wire) {
    if (wire == Wire::kStruct) {
      read_thrift_struct(
          in, 1, [&](int64_t inner, Wire type) { return read_page_detail(in, header, id, inner, type); });
      return true;
    }
    if (wire != Wire::kI32 || id < 1 || id > 3) return false;
    ++required_fields;
    if (id == 1) return read_header_number(in, header.type);
    return read_header_number(in, id == 2 ? header.uncompressed_bytes : header.compressed_bytes);
  });
  require(required_fields == 3, "a page header lacks a field");
  header.header_bytes = static_cast<uint32_t>(bytes.size() - in.left());
  return header;
}

void write_page_header(const PageHeader& header, ByteSink& out) {
  // A field starts with how far its id is from the last one's.
  const auto start_field = [&](int step, Wire wire) {
    out.put<uint8_t>((step << 4) | static_cast<int>(wire));
  };
  const auto next_number = [&](auto number) {
    start_field(1, Wire::kI32);
    out.varint(static_cast<uint64_t>(number) << 1);
  };
  const bool is_dictionary = header.type == PageType::kDictionary;
  next_number(header.type);
  next_number(header.uncompressed_bytes);
  next_number(header.compressed_bytes);
  start_field(is_dictionary ? 4 : 2, Wire::kStruct);
  next_number(header.entries);
  next_number(header.encoding);
  if (!is_dictionary) {
    next_number(header.definition_encoding);
    next_number(header.repetition_encoding);
  }
  out.put<uint16_t>(0);  // Ends both structs.
}
}  // namespace skiff::parquet
