#include "formats/parquet/footer.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/page_index.h>
#include <parquet/statistics.h>

#include "errors/spark_error.h"
#include "formats/parquet/byte_cursor.h"
#include "formats/parquet/schema_tree.h"

namespace skiff::parquet {
namespace {
constexpr size_t kMagicBytes = 4;
constexpr size_t kTailBytes = 4 + kMagicBytes;

ByteRange to_byte_range(const std::optional<::parquet::IndexLocation>& location) {
  if (!location) return {};
  return {.offset = static_cast<uint64_t>(location->offset), .size = static_cast<uint64_t>(location->length)};
}

/// A file that states no order compared bytes and unsigned integers as signed, so those bounds are wrong.
bool has_sound_bounds(const ::parquet::ColumnDescriptor& column) {
  return column.column_order().get_order() == ::parquet::ColumnOrder::TYPE_DEFINED_ORDER ||
         (column.sort_order() == ::parquet::SortOrder::SIGNED &&
          column.physical_type() < ::parquet::Type::BYTE_ARRAY);
}

ColumnChunk describe_chunk(const ::parquet::ColumnChunkMetaData& stored,
                           const ::parquet::ColumnDescriptor& column) {
  if (!stored.file_path().empty()) throw unsupported("Parquet columns that are kept in another file");
  if (stored.crypto_metadata()) throw unsupported("encrypted Parquet files");
  // Some writers give 0 for the offset of a dictionary page, or of data pages that they did not write.
  int64_t start = stored.data_page_offset();
  const int64_t dictionary = stored.has_dictionary_page() ? stored.dictionary_page_offset() : 0;
  if (dictionary > 0 && (dictionary < start || start == 0)) start = dictionary;
  require(start >= 0 && stored.total_compressed_size() >= 0, "a column has a negative offset or size");
  ColumnChunk chunk{.pages = {.offset = static_cast<uint64_t>(start),
                              .size = static_cast<uint64_t>(stored.total_compressed_size())},
                    .column_index = to_byte_range(stored.GetColumnIndexLocation()),
                    .offset_index = to_byte_range(stored.GetOffsetIndexLocation()),
                    .entries = stored.num_values(),
                    .compression = from_arrow_compression(stored.compression())};
  for (const ::parquet::PageEncodingStats& pages : stored.encoding_stats()) {
    chunk.has_plain_pages |= pages.page_type != ::parquet::PageType::DICTIONARY_PAGE &&
                             pages.encoding != ::parquet::Encoding::RLE_DICTIONARY &&
                             pages.encoding != ::parquet::Encoding::PLAIN_DICTIONARY;
  }
  // libparquet withholds the statistics of writers known to have ordered the type wrongly.
  if (const auto statistics = stored.encoded_statistics()) {
    if (statistics->has_min && has_sound_bounds(column)) chunk.statistics.min = statistics->min();
    if (statistics->has_max && has_sound_bounds(column)) chunk.statistics.max = statistics->max();
    if (statistics->has_null_count && statistics->null_count >= 0)
      chunk.statistics.nulls = statistics->null_count;
  }
  return chunk;
}

Buffer read_footer_bytes(const InputFile& file) {
  const uint64_t size = file.status().size;
  require(size >= kMagicBytes + kTailBytes, "it is too short to be a Parquet file");
  const Buffer tail = file.read(size - kTailBytes, kTailBytes);
  const std::string_view magic(tail.as<char>() + 4, kMagicBytes);
  if (magic == "PARE") throw unsupported("encrypted Parquet files");
  require(magic == "PAR1", "it does not end as a Parquet file does");
  const auto length = load_unaligned<uint32_t>(tail.as());
  require(length <= size - kMagicBytes - kTailBytes, "its footer is longer than the file");
  return file.read(size - kTailBytes - length, length);
}
}  // namespace

Footer read_footer(const InputFile& file) {
  const Buffer bytes = read_footer_bytes(file);
  auto length = static_cast<uint32_t>(bytes.size());
  Footer footer{.parsed = ::parquet::FileMetaData::Make(bytes.as(), &length)};
  const ::parquet::FileMetaData& parsed = *footer.parsed;
  footer.root = make_schema_tree(*parsed.schema());
  if (const auto& properties = parsed.key_value_metadata()) {
    for (int64_t i = 0; i < properties->size(); ++i)
      footer.properties[properties->key(i)] = properties->value(i);
  }
  int64_t rows = 0;
  for (int index = 0; index < parsed.num_row_groups(); ++index) {
    const auto stored = parsed.RowGroup(index);
    require(stored->num_rows() >= 0 && stored->num_columns() == parsed.num_columns(),
            "a row group does not fit the schema");
    if (stored->num_rows() == 0) continue;
    RowGroup& group = footer.row_groups.emplace_back(stored->num_rows(), rows);
    require(!__builtin_add_overflow(rows, group.rows, &rows), "it has too many rows");
    group.chunks.reserve(parsed.num_columns());
    for (int leaf = 0; leaf < parsed.num_columns(); ++leaf) {
      const ::parquet::ColumnDescriptor& column = *parsed.schema()->Column(leaf);
      group.chunks.push_back(describe_chunk(*stored->ColumnChunk(leaf), column));
      const int64_t entries = group.chunks.back().entries;
      const bool repeats = column.max_repetition_level() > 0;
      require(repeats ? entries >= group.rows : entries == group.rows,
              "a column and its row group differ in rows");
    }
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
  const auto bounds = ::parquet::ColumnIndex::Make(*footer.parsed->schema()->Column(static_cast<int>(leaf)),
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
