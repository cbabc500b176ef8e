#include "formats/parquet/footer_writer.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/schema.h>

#include "formats/parquet/page_header.h"
#include "formats/parquet/thrift.h"

// The ids are those of parquet.thrift.
namespace skiff::parquet {
namespace {
using enum Wire;

void write_statistics(const StoredStatistics& statistics, ThriftStruct out) {
  if (statistics.nulls) out.number(3, kI64, *statistics.nulls);
  if (statistics.max) out.bytes(5, *statistics.max);
  if (statistics.min) out.bytes(6, *statistics.min);
  out.end();
}

void write_page_count(PageType type, PageEncoding encoding, int32_t count, ByteSink& out) {
  ThriftStruct pages(out);
  pages.number(1, kI32, type);
  pages.number(2, kI32, encoding);
  pages.number(3, kI32, count);
  pages.end();
}

struct ChunkPlace {
  int64_t pages;
  int64_t bloom_filter;
};

void write_chunk(const EncodedChunk& chunk, const FooterTemplate::Leaf& leaf, Compression compression,
                 ChunkPlace place, ByteSink& out) {
  using enum PageEncoding;
  constexpr PageEncoding kEncodings[] = {kPlain, kRle, kRleDictionary};
  const bool has_dictionary = chunk.dictionary_bytes > 0;
  ThriftStruct outer(out);
  outer.number(2, kI64, 0);
  ThriftStruct column = outer.inner(3);
  column.number(1, kI32, leaf.stored_type);
  const auto encodings = std::span(kEncodings).first(has_dictionary ? 3 : 2);
  column.list(2, kI32, encodings.size());
  for (const PageEncoding encoding : encodings) out.varint(static_cast<uint64_t>(encoding) << 1);
  column.list(3, kBinary, leaf.path.size());
  for (const std::string& name : leaf.path) write_thrift_bytes(name, out);
  column.number(4, kI32, compression);
  column.number(5, kI64, chunk.entries);
  column.number(6, kI64, chunk.uncompressed_bytes);
  column.number(7, kI64, chunk.compressed_bytes);
  column.number(9, kI64, place.pages + chunk.dictionary_bytes);
  if (has_dictionary) column.number(11, kI64, place.pages);
  write_statistics(chunk.statistics, column.inner(12));
  column.list(13, kStruct, has_dictionary ? 2 : 1);
  if (has_dictionary) write_page_count(PageType::kDictionary, kPlain, 1, out);
  write_page_count(PageType::kData, has_dictionary ? kRleDictionary : kPlain, chunk.data_pages, out);
  if (!chunk.bloom_filter.empty()) {
    column.number(14, kI64, place.bloom_filter);
    column.number(15, kI32, chunk.bloom_filter.size());
  }
  column.end();
  outer.end();
}
}  // namespace

FooterTemplate::FooterTemplate(const ::parquet::SchemaDescriptor& schema,
                               const std::map<std::string, std::string>& properties, Compression codec)
    : compression(codec) {
  for (int leaf = 0; leaf < schema.num_columns(); ++leaf)
    leaves.emplace_back(schema.Column(leaf)->physical_type(), schema.Column(leaf)->path()->ToDotVector());
  const auto notes = std::make_shared<arrow::KeyValueMetadata>();
  for (const auto& [key, value] : properties) notes->Append(key, value);
  const auto writer =
      ::parquet::WriterProperties::Builder().created_by("skiff version 0.1.0 (build skiff)")->build();
  const std::string bytes =
      ::parquet::FileMetaDataBuilder::Make(&schema, writer)->Finish(notes)->SerializeToString();
  empty_footer = Buffer(bytes.size());
  bytes.copy(empty_footer.as<char>(), bytes.size());
  std::vector<RowGroup> none;
  frame = parse_footer(empty_footer, none);
}

void FooterWriter::add_row_group(int64_t rows, std::span<const EncodedChunk> chunks, int64_t offset) {
  int64_t compressed_bytes = 0;
  int64_t uncompressed_bytes = 0;
  for (const EncodedChunk& chunk : chunks) {
    compressed_bytes += chunk.compressed_bytes;
    uncompressed_bytes += chunk.uncompressed_bytes;
  }
  ThriftStruct group(groups_);
  group.list(1, kStruct, chunks.size());
  ChunkPlace place{offset, offset + compressed_bytes};
  for (size_t leaf = 0; leaf < chunks.size(); ++leaf) {
    write_chunk(chunks[leaf], common_->leaves[leaf], common_->compression, place, groups_);
    place.pages += chunks[leaf].compressed_bytes;
    place.bloom_filter += std::ssize(chunks[leaf].bloom_filter);
  }
  group.number(2, kI64, uncompressed_bytes);
  group.number(3, kI64, rows);
  group.number(5, kI64, offset);
  group.number(6, kI64, compressed_bytes);
  group.end();
  ++group_count_;
  rows_ += rows;
}

void FooterWriter::write(ByteSink& out) const {
  out.append(common_->frame.before_rows);
  out.varint(static_cast<uint64_t>(rows_) << 1);
  out.append(common_->frame.before_groups);
  write_list_start(kStruct, group_count_, out);
  out.append(groups_.bytes());
  out.append(common_->frame.after_groups);
}
}  // namespace skiff::parquet
