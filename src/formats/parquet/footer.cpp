#include "formats/parquet/footer.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/page_index.h>
#include <parquet/statistics.h>

#include "errors/spark_error.h"
#include "formats/parquet/byte_cursor.h"
#include "formats/parquet/footer_parts.h"
#include "formats/parquet/schema_tree.h"

namespace skiff::parquet {
namespace {
constexpr size_t kMagicBytes = 4;
constexpr size_t kTailBytes = 4 + kMagicBytes;

/// Enough for most footers.
constexpr size_t kFirstReadBytes = 8 << 10;
constexpr size_t kFirstRemoteReadBytes = 256 << 10;

/// A file that states no order compared bytes and unsigned integers as signed, so those bounds are wrong.
bool has_sound_bounds(const ColumnChunk& chunk, const ::parquet::ColumnDescriptor& column) {
  return (column.column_order().get_order() == ::parquet::ColumnOrder::TYPE_DEFINED_ORDER &&
          !chunk.has_signed_bounds) ||
         (column.physical_type() < ::parquet::Type::BYTE_ARRAY &&
          column.sort_order() == ::parquet::SortOrder::SIGNED);
}

Buffer read_footer_bytes(const InputFile& file) {
  const uint64_t size = file.status().size;
  require(size >= kMagicBytes + kTailBytes, "it is too short to be a Parquet file");
  const size_t first_read =
      std::min(size, is_remote(file.status().path) ? kFirstRemoteReadBytes : kFirstReadBytes);
  const Buffer end = file.read(size - first_read, first_read);
  const Buffer tail = end.slice(end.size() - kTailBytes, kTailBytes);
  const std::string_view magic(tail.as<char>() + 4, kMagicBytes);
  if (magic == "PARE") throw unsupported("encrypted Parquet files");
  require(magic == "PAR1", "it does not end as a Parquet file does");
  const auto length = load_unaligned<uint32_t>(tail.as());
  require(length <= size - kMagicBytes - kTailBytes, "its footer is longer than the file");
  if (length + kTailBytes <= end.size()) return end.slice(end.size() - kTailBytes - length, length);
  return file.read(size - kTailBytes - length, length);
}

std::shared_ptr<const FileSchema> parse_file_schema(std::string stored) {
  auto schema = std::make_shared<FileSchema>(std::move(stored));
  auto length = static_cast<uint32_t>(schema->stored.size());
  schema->parsed = ::parquet::FileMetaData::Make(schema->stored.data(), &length);
  const ::parquet::FileMetaData& parsed = *schema->parsed;
  schema->root = make_schema_tree(*parsed.schema());
  if (const auto& properties = parsed.key_value_metadata()) {
    for (int64_t i = 0; i < properties->size(); ++i)
      schema->properties[properties->key(i)] = properties->value(i);
  }
  for (int leaf = 0; leaf < parsed.num_columns(); ++leaf) {
    const ::parquet::ColumnDescriptor& column = *parsed.schema()->Column(leaf);
    schema->has_sound_statistics.push_back(
        column.sort_order() != ::parquet::SortOrder::UNKNOWN &&
        parsed.writer_version().HasCorrectStatistics(column.physical_type(), {}, column.sort_order()));
  }
  return schema;
}

/// Also drops the statistics that cannot be trusted.
void check_row_group(RowGroup& group, const FileSchema& schema) {
  require(group.chunks.size() == schema.has_sound_statistics.size(), "a row group does not fit the schema");
  const ::parquet::SchemaDescriptor& columns = *schema.parsed->schema();
  for (size_t leaf = 0; leaf < group.chunks.size(); ++leaf) {
    ColumnChunk& chunk = group.chunks[leaf];
    const ::parquet::ColumnDescriptor& column = *columns.Column(static_cast<int>(leaf));
    require(column.max_repetition_level() > 0 ? chunk.entries >= group.rows : chunk.entries == group.rows,
            "a column and its row group differ in rows");
    if (!schema.has_sound_statistics[leaf]) chunk.statistics = {};
    if (!has_sound_bounds(chunk, column)) chunk.statistics = {.nulls = chunk.statistics.nulls};
  }
}
}  // namespace

Footer read_footer(const InputFile& file, const std::shared_ptr<const FileSchema>& likely) {
  constexpr char kNoRows = 0;
  constexpr char kNoRowGroups = 12;
  const Buffer bytes = read_footer_bytes(file);
  Footer footer;
  const FooterFrame frame = parse_footer(bytes, footer.row_groups);
  std::string stored =
      str_cat(frame.before_rows, kNoRows, frame.before_groups, kNoRowGroups, frame.after_groups);
  footer.schema = likely && likely->stored == stored ? likely : parse_file_schema(std::move(stored));
  int64_t rows = 0;
  for (RowGroup& group : footer.row_groups) {
    check_row_group(group, *footer.schema);
    group.first_row = rows;
    require(!__builtin_add_overflow(rows, group.rows, &rows), "it has too many rows");
  }
  return footer;
}

std::vector<IndexedPage> read_page_index(const InputFile& file, const Footer& footer, const RowGroup& group,
                                         size_t leaf) {
  const ColumnChunk& chunk = group.chunks[leaf];
  if (chunk.column_index.size == 0 || chunk.offset_index.size == 0 || !chunk.statistics.min) return {};
  const Buffer bounds_bytes = file.read(chunk.column_index.offset, chunk.column_index.size);
  const Buffer places_bytes = file.read(chunk.offset_index.offset, chunk.offset_index.size);
  const ::parquet::ReaderProperties properties;
  const auto bounds =
      ::parquet::ColumnIndex::Make(*footer.schema->parsed->schema()->Column(static_cast<int>(leaf)),
                                   bounds_bytes.as(), bounds_bytes.size(), properties);
  const auto places = ::parquet::OffsetIndex::Make(places_bytes.as(), places_bytes.size(), properties);
  const size_t count = places->page_locations().size();
  require(bounds && bounds->null_pages().size() == count && bounds->encoded_min_values().size() == count &&
              bounds->encoded_max_values().size() == count,
          "the two halves of a page index differ");
  const bool counts_nulls = bounds->has_null_counts() && bounds->null_counts().size() == count;
  std::vector<IndexedPage> pages(count);
  for (size_t i = 0; i < count; ++i) {
    IndexedPage& page = pages[i];
    page.first_row = places->page_locations()[i].first_row_index;
    require(page.first_row <= group.rows &&
                (i == 0 ? page.first_row == 0 : page.first_row >= pages[i - 1].first_row),
            "a page index is out of order");
    if (!bounds->null_pages()[i])
      page.statistics = {.min = bounds->encoded_min_values()[i], .max = bounds->encoded_max_values()[i]};
    if (counts_nulls) page.statistics.nulls = bounds->null_counts()[i];
  }
  return pages;
}
}  // namespace skiff::parquet
