#include "formats/parquet/parquet_encoder.h"

#include <arrow/util/key_value_metadata.h>
#include <parquet/metadata.h>
#include <parquet/statistics.h>

#include <array>

#include "errors/spark_error.h"
#include "formats/parquet/leaf_encoder.h"
#include "formats/parquet/packed_columns.h"
#include "formats/parquet/schema_tree.h"
#include "formats/parquet/spark_schema.h"
#include "formats/parquet/written_calendar.h"
#include "formats/parquet/written_schema.h"
#include "types/type_json.h"

namespace skiff::parquet {
namespace {
constexpr size_t kRowGroupBytes = 32 << 20;
constexpr std::array<uint8_t, 4> kMagic{'P', 'A', 'R', '1'};

struct NamedCodec {
  std::string_view name;
  Compression compression;
  std::string_view extension;
};
constexpr auto kNamedCodecs = std::to_array<NamedCodec>({
    {"snappy", Compression::kSnappy, ".snappy"},
    {"none", Compression::kNone, ""},
    {"uncompressed", Compression::kNone, ""},
    {"gzip", Compression::kGzip, ".gz"},
    {"zstd", Compression::kZstd, ".zstd"},
    {"lz4", Compression::kLz4Hadoop, ".lz4hadoop"},
    {"lz4_raw", Compression::kLz4Raw, ".lz4raw"},
    {"brotli", Compression::kBrotli, ".br"},
});

const NamedCodec& chosen_codec(const Options& options) {
  const std::string name =
      ascii_lower(options.text({.option = "compression"})
                      .value_or(options
                                    .text({.option = "parquet.compression",
                                           .setting = "spark.sql.parquet.compression.codec"})
                                    .value_or("snappy")));
  if (const auto* found = std::ranges::find(kNamedCodecs, name, &NamedCodec::name);
      found != kNamedCodecs.end())
    return *found;
  throw SparkError(
      ErrorKind::kIllegalArgument, "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
      str_cat("There is no codec \"", name, "\". Choose from ",
              str_join(kNamedCodecs, ", ", [](const NamedCodec& codec) { return codec.name; }), '.'));
}

struct EncodedRowGroup final : Writer::Chunk {
  int64_t rows = 0;
  ByteSink pages;
  std::vector<EncodedChunk> chunks;
};

/// What all the files of one write have in common.
struct FileLayout {
  std::shared_ptr<const ::parquet::SchemaDescriptor> schema;
  std::shared_ptr<::parquet::WriterProperties> properties;
  std::shared_ptr<const arrow::KeyValueMetadata> notes;
};

class ParquetSink final : public FileSink {
 public:
  ParquetSink(const FileLayout& layout, std::unique_ptr<OutputFile> file)
      : layout_(&layout),
        file_(std::move(file)),
        footer_(::parquet::FileMetaDataBuilder::Make(layout.schema.get(), layout.properties)) {
    file_->write(kMagic);
  }

  void append(std::unique_ptr<Writer::Chunk> chunk) override {
    const auto& group = dynamic_cast<const EncodedRowGroup&>(*chunk);
    file_->write(group.pages.bytes());
    ::parquet::RowGroupMetaDataBuilder* described = footer_->AppendRowGroup();
    described->set_num_rows(group.rows);
    int64_t uncompressed_bytes = 0;
    for (const EncodedChunk& column : group.chunks) {
      describe(column, *described->NextColumnChunk());
      offset_ += column.compressed_bytes;
      uncompressed_bytes += column.uncompressed_bytes;
    }
    described->Finish(uncompressed_bytes);
  }

  void finish() override {
    const std::string footer = footer_->Finish(layout_->notes)->SerializeToString();
    ByteSink tail;
    tail.append({reinterpret_cast<const uint8_t*>(footer.data()), footer.size()});
    tail.put(static_cast<uint32_t>(footer.size()));
    tail.append(kMagic);
    file_->write(tail.bytes());
    file_->close();
  }

 private:
  void describe(const EncodedChunk& chunk, ::parquet::ColumnChunkMetaDataBuilder& builder) const {
    using ::parquet::Encoding;
    ::parquet::EncodedStatistics statistics;
    statistics.set_is_signed(builder.descr()->sort_order() == ::parquet::SortOrder::SIGNED);
    if (chunk.statistics.nulls) statistics.set_null_count(*chunk.statistics.nulls);
    if (chunk.statistics.min) statistics.set_min(*chunk.statistics.min);
    if (chunk.statistics.max) statistics.set_max(*chunk.statistics.max);
    builder.SetStatistics(statistics);
    const bool has_dictionary = chunk.dictionary_bytes > 0;
    std::map<Encoding::type, int32_t> dictionary_pages;
    if (has_dictionary) dictionary_pages[Encoding::PLAIN] = 1;
    builder.Finish(chunk.entries, has_dictionary ? offset_ : 0, -1, offset_ + chunk.dictionary_bytes,
                   chunk.compressed_bytes, chunk.uncompressed_bytes, has_dictionary, false, dictionary_pages,
                   {{has_dictionary ? Encoding::RLE_DICTIONARY : Encoding::PLAIN, chunk.data_pages}});
  }

  const FileLayout* layout_;
  std::unique_ptr<OutputFile> file_;
  std::unique_ptr<::parquet::FileMetaDataBuilder> footer_;
  int64_t offset_ = kMagic.size();
};

void collect_leaf_types(const SchemaNode& node, std::vector<LeafType>& types) {
  if (node.kind == NodeKind::kLeaf) types.push_back(node.type);
  for (const SchemaNode& child : node.children) collect_leaf_types(child, types);
}

class ParquetEncoder final : public FileEncoder {
 public:
  ParquetEncoder(const Schema& schema, const NamedCodec& codec, WrittenForm form, WrittenCalendar calendar)
      : schema_(as_stored(Type::structure(schema)).fields()), codec_(&codec), calendar_(calendar) {
    layout_.schema = make_written_schema(schema, form);
    layout_.properties =
        ::parquet::WriterProperties::Builder()
            .compression(static_cast<arrow::Compression::type>(to_arrow_compression(codec.compression)))
            ->created_by("skiff version 0.1.0 (build skiff)")
            ->build();
    // The version tells Spark that dates and times are in the Gregorian calendar.
    const auto notes =
        arrow::key_value_metadata({std::string(kSparkVersionKey), std::string(kSparkSchemaKey)},
                                  {"4.2.0", type_to_json(Type::structure(schema))});
    if (calendar.dates == Rebase::kLegacy) notes->Append(std::string(kLegacyDateTimeKey), "");
    if (calendar.timestamps == Rebase::kLegacy && form.timestamps == TimestampForm::kInt96)
      notes->Append(std::string(kLegacyInt96Key), "");
    if (calendar.dates == Rebase::kLegacy || calendar.timestamps == Rebase::kLegacy)
      notes->Append(std::string(kTimeZoneKey), calendar.zone->name());
    layout_.notes = notes;
    collect_leaf_types(make_schema_tree(*layout_.schema), leaf_types_);
  }

  std::string extension() const override { return str_cat(codec_->extension, ".parquet"); }
  size_t chunk_bytes() const override { return kRowGroupBytes; }

  std::unique_ptr<Writer::Chunk> encode(std::span<const Batch> given) const override {
    std::vector<Batch> batches(given.begin(), given.end());
    for (Batch& batch : batches) {
      for (VectorPtr& column : batch.columns) column = as_stored(calendar_.rebase(column));
    }
    auto group = std::make_unique<EncodedRowGroup>();
    for (const Batch& batch : batches) group->rows += batch.rows;
    for (size_t column = 0; column < schema_.size(); ++column) {
      for (const ShreddedLeaf& leaf : shred_column(schema_[column], batches, column)) {
        group->chunks.push_back(
            encode_leaf(leaf, leaf_types_[group->chunks.size()], codec_->compression, group->pages));
      }
    }
    return group;
  }

  std::unique_ptr<FileSink> start(std::unique_ptr<OutputFile> file) const override {
    return std::make_unique<ParquetSink>(layout_, std::move(file));
  }

 private:
  Schema schema_;
  const NamedCodec* codec_;
  WrittenCalendar calendar_;
  FileLayout layout_;
  std::vector<LeafType> leaf_types_;
};
}  // namespace

std::unique_ptr<FileEncoder> make_encoder(const Schema& schema, const Options& options) {
  for (const std::string_view key : {"parquet.encryption.column.keys", "parquet.encryption.footer.key",
                                     "parquet.encryption.uniform.key", "parquet.crypto.factory.class"}) {
    options.refuse({.option = key, .setting = key});
  }
  const std::string form = options.choice({.setting = "spark.sql.parquet.outputTimestampType"},
                                          {"int96", "timestamp_micros", "timestamp_millis"});
  TimestampForm timestamps = TimestampForm::kInt96;
  if (form != "int96")
    timestamps = form == "timestamp_micros" ? TimestampForm::kMicros : TimestampForm::kMillis;
  const Rebase dates = rebase_mode(options, {.setting = "spark.sql.parquet.datetimeRebaseModeInWrite"});
  const Rebase int96 = rebase_mode(options, {.setting = "spark.sql.parquet.int96RebaseModeInWrite"});
  return std::make_unique<ParquetEncoder>(
      schema, chosen_codec(options),
      WrittenForm{timestamps, options.flag({.setting = "spark.sql.parquet.writeLegacyFormat"}, false),
                  options.flag({.setting = "spark.sql.parquet.fieldId.write.enabled"}, true)},
      WrittenCalendar{dates, timestamps == TimestampForm::kInt96 ? int96 : dates,
                      &TimeZone::named(options.settings().time_zone)});
}
}  // namespace skiff::parquet
