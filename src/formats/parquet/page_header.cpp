#include "formats/parquet/page_header.h"

#include "formats/parquet/thrift.h"

namespace skiff::parquet {
namespace {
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
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    if (wire == Wire::kStruct) {
      read_thrift_struct(
          in, [&](int64_t inner, Wire type) { return read_page_detail(in, header, id, inner, type); });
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
  const bool is_dictionary = header.type == PageType::kDictionary;
  ThriftStruct page(out);
  page.number(1, Wire::kI32, header.type);
  page.number(2, Wire::kI32, header.uncompressed_bytes);
  page.number(3, Wire::kI32, header.compressed_bytes);
  ThriftStruct detail = page.inner(is_dictionary ? 7 : 5);
  detail.number(1, Wire::kI32, header.entries);
  detail.number(2, Wire::kI32, header.encoding);
  if (!is_dictionary) {
    detail.number(3, Wire::kI32, header.definition_encoding);
    detail.number(4, Wire::kI32, header.repetition_encoding);
  }
  detail.end();
  page.end();
}
}  // namespace skiff::parquet
