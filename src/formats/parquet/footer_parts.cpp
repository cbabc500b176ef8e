#include "formats/parquet/footer_parts.h"

#include "errors/spark_error.h"
#include "formats/parquet/page_header.h"
#include "formats/parquet/thrift.h"

// The ids are those of parquet.thrift.
namespace skiff::parquet {
namespace {
using enum Wire;

template <class T>
bool read_count(ByteCursor& in, T& field) {
  const int64_t value = in.zigzag();
  require(value >= 0, "its footer has a negative offset or size");
  field = static_cast<T>(value);
  return true;
}

bool read_statistics(ByteCursor& in, ColumnChunk& chunk) {
  std::optional<std::string_view> bounds[7];
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    if (field_key(id, wire) == field_key(3, kI64)) {
      if (const int64_t nulls = in.zigzag(); nulls >= 0) chunk.statistics.nulls = nulls;
      return true;
    }
    if (wire != kBinary || id < 0 || id >= std::ssize(bounds)) return false;
    bounds[id] = read_thrift_bytes(in);
    return true;
  });
  chunk.has_signed_bounds = !bounds[5] && !bounds[6];
  chunk.statistics.max = bounds[chunk.has_signed_bounds ? 1 : 5];
  chunk.statistics.min = bounds[chunk.has_signed_bounds ? 2 : 6];
  return true;
}

bool read_page_counts(ByteCursor& in, ColumnChunk& chunk) {
  for (uint64_t left = read_struct_count(in); left > 0; --left) {
    PageType type = PageType::kDictionary;
    PageEncoding encoding = PageEncoding::kRleDictionary;
    read_thrift_struct(in, [&](int64_t id, Wire wire) {
      return wire == kI32 && id <= 2 && (id == 1 ? read_count(in, type) : read_count(in, encoding));
    });
    chunk.has_plain_pages |= type != PageType::kDictionary && encoding != PageEncoding::kRleDictionary &&
                             encoding != PageEncoding::kPlainDictionary;
  }
  return true;
}

bool read_column_metadata(ByteCursor& in, ColumnChunk& chunk) {
  int64_t dictionary = 0;
  uint64_t codec = UINT64_MAX;
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    switch (field_key(id, wire)) {
      case field_key(4, kI32):
        return read_count(in, codec);
      case field_key(5, kI64):
        return read_count(in, chunk.entries);
      case field_key(6, kI64):
        chunk.uncompressed_bytes = std::clamp<int64_t>(in.zigzag(), 0, int64_t{1} << 40);
        return true;
      case field_key(7, kI64):
        return read_count(in, chunk.pages.size);
      case field_key(9, kI64):
        return read_count(in, chunk.pages.offset);
      case field_key(11, kI64):
        dictionary = in.zigzag();
        return true;
      case field_key(12, kStruct):
        return read_statistics(in, chunk);
      case field_key(13, kList):
        return read_page_counts(in, chunk);
      case field_key(14, kI64):
        chunk.bloom_filter_offset = std::max<int64_t>(in.zigzag(), 0);
        return true;
      default:
        return false;
    }
  });
  require(codec <= static_cast<uint64_t>(Compression::kLz4Raw), "a column has an unknown codec");
  chunk.compression = static_cast<Compression>(codec);
  // Some writers give 0 for the offset of a dictionary page, or of data pages that they did not write.
  if (dictionary > 0 && (std::cmp_less(dictionary, chunk.pages.offset) || chunk.pages.offset == 0))
    chunk.pages.offset = dictionary;
  return true;
}

void read_column_chunk(ByteCursor& in, ColumnChunk& chunk) {
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    switch (field_key(id, wire)) {
      case field_key(1, kBinary):
        if (!read_thrift_bytes(in).empty())
          throw unsupported("Parquet columns that are kept in another file");
        return true;
      case field_key(3, kStruct):
        return read_column_metadata(in, chunk);
      case field_key(4, kI64):
        return read_count(in, chunk.offset_index.offset);
      case field_key(5, kI32):
        return read_count(in, chunk.offset_index.size);
      case field_key(6, kI64):
        return read_count(in, chunk.column_index.offset);
      case field_key(7, kI32):
        return read_count(in, chunk.column_index.size);
      case field_key(8, kStruct):
        throw unsupported("encrypted Parquet files");
      default:
        return false;
    }
  });
}

RowGroup read_row_group(ByteCursor& in) {
  constexpr uint64_t kLeastChunkBytes = 16;
  RowGroup group{.rows = -1};
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    if (field_key(id, wire) == field_key(3, kI64)) return read_count(in, group.rows);
    if (field_key(id, wire) != field_key(1, kList)) return false;
    const uint64_t count = read_struct_count(in);
    require(count <= in.left() / kLeastChunkBytes, "a row group has more columns than its footer holds");
    group.chunks = std::vector<ColumnChunk>(count);
    for (ColumnChunk& chunk : group.chunks) read_column_chunk(in, chunk);
    return true;
  });
  require(group.rows >= 0, "a row group does not state its rows");
  return group;
}
}  // namespace

FooterFrame parse_footer(const Buffer& bytes, std::vector<RowGroup>& groups) {
  ByteCursor in(bytes);
  const char* start = bytes.as<char>();
  const auto position = [&] { return bytes.as<char>() + (bytes.size() - in.left()); };
  FooterFrame frame;
  read_thrift_struct(in, [&](int64_t id, Wire wire) {
    if (field_key(id, wire) == field_key(3, kI64) && frame.before_rows.empty()) {
      frame.before_rows = {start, position()};
      in.varint();
    } else if (field_key(id, wire) == field_key(4, kList)) {
      require(!frame.before_rows.empty() && frame.before_groups.empty(), "its footer is out of order");
      frame.before_groups = {start, position()};
      for (uint64_t left = read_struct_count(in); left > 0; --left) {
        if (RowGroup group = read_row_group(in); group.rows > 0) groups.push_back(std::move(group));
      }
    } else {
      return false;
    }
    start = position();
    return true;
  });
  require(!frame.before_groups.empty(), "its footer has no list of row groups");
  frame.after_groups = {start, position()};
  return frame;
}
}  // namespace skiff::parquet
