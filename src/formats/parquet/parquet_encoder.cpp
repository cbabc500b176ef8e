#include "formats/parquet/parquet_encoder.h"

#include <parquet/schema.h>

#include <array>

#include "errors/spark_error.h"
#include "formats/parquet/footer_writer.h"
#include "formats/parquet/packed_columns.h"
#include "formats/parquet/schema_tree.h"
#include "formats/parquet/spark_schema.h"
#include "formats/parquet/written_calendar.h"
#include "formats/parquet/written_schema.h"
#include "types/type_json.h"

namespace skiff::parquet {
namespace {
/// A row group holds this much of each column on average, within the bounds below.
constexpr size_t kChunkBytes = 1 << 20;
constexpr size_t kLeastRowGroupBytes = 8 << 20;
constexpr size_t kMostRowGroupBytes = 32 << 20;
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

class ParquetSink final : public FileSink {
 public:
  ParquetSink(const FooterTemplate& common, std::unique_ptr<OutputFile> file)
      : file_(std::move(file)), footer_(common) {
    file_->write(kMagic);
  }

  void append(std::unique_ptr<Writer::Chunk> chunk) override {
    const auto& group = dynamic_cast<const EncodedRowGroup&>(*chunk);
    file_->write(group.pages.bytes());
    footer_.add_row_group(group.rows, group.chunks, offset_);
    offset_ += static_cast<int64_t>(group.pages.size());
  }

  size_t held_bytes() const override { return footer_.held_bytes(); }

  void finish() override {
    ByteSink tail;
    footer_.write(tail);
    tail.put(static_cast<uint32_t>(tail.size()));
    tail.append(kMagic);
    file_->write(tail.bytes());
    file_->close();
  }

 private:
  std::unique_ptr<OutputFile> file_;
  FooterWriter footer_;
  int64_t offset_ = kMagic.size();
};

void collect_leaves(const SchemaNode& node, std::vector<WrittenLeaf>& leaves) {
  if (node.kind == NodeKind::kLeaf) leaves.push_back({node.type});
  for (const SchemaNode& child : node.children) collect_leaves(child, leaves);
}

std::map<std::string, std::string> spark_properties(const Schema& schema, WrittenForm form,
                                                    const WrittenCalendar& calendar) {
  // The version tells Spark that dates and times are in the Gregorian calendar.
  std::map<std::string, std::string> notes;
  notes.emplace(kSparkVersionKey, "4.2.0");
  notes.emplace(kSparkSchemaKey, type_to_json(Type::structure(schema)));
  if (calendar.dates == Rebase::kLegacy) notes.emplace(kLegacyDateTimeKey, "");
  if (calendar.timestamps == Rebase::kLegacy && form.timestamps == TimestampForm::kInt96)
    notes.emplace(kLegacyInt96Key, "");
  if (calendar.dates == Rebase::kLegacy || calendar.timestamps == Rebase::kLegacy)
    notes.emplace(kTimeZoneKey, calendar.zone->name());
  return notes;
}

class ParquetEncoder final : public FileEncoder {
 public:
  ParquetEncoder(const Schema& schema, const Options& options, WrittenForm form, WrittenCalendar calendar)
      : schema_(as_stored(Type::structure(schema)).fields()),
        codec_(&chosen_codec(options)),
        calendar_(calendar) {
    const auto written = make_written_schema(schema, form);
    footer_ = std::make_unique<FooterTemplate>(*written, spark_properties(schema, form, calendar),
                                               codec_->compression);
    collect_leaves(make_schema_tree(*written), leaves_);
    for (int leaf = 0; leaf < written->num_columns(); ++leaf)
      leaves_[leaf].bloom_filter = bloom_filter_option(options, written->Column(leaf)->path()->ToDotString());
  }

  std::string extension() const override { return str_cat(codec_->extension, ".parquet"); }
  size_t chunk_bytes() const override {
    return std::clamp(leaves_.size() * kChunkBytes, kLeastRowGroupBytes, kMostRowGroupBytes);
  }

  std::unique_ptr<Writer::Chunk> encode(std::span<const Batch> given) const override {
    std::vector<Batch> batches(given.begin(), given.end());
    for (Batch& batch : batches) {
      for (VectorPtr& column : batch.columns) column = as_stored(calendar_.rebase(column));
    }
    auto group = std::make_unique<EncodedRowGroup>();
    for (const Batch& batch : batches) group->rows += batch.rows;
    std::optional<Codec> codec;
    if (codec_->compression != Compression::kNone) codec.emplace(codec_->compression);
    group->chunks.reserve(leaves_.size());
    constexpr size_t kUsualValueBytes = 6;  // Room for these spares the copies of growing.
    group->pages.extend(group->rows * schema_.size() * kUsualValueBytes);
    group->pages.clear();
    for (size_t column = 0; column < schema_.size(); ++column) {
      for (const ShreddedLeaf& leaf : shred_column(schema_[column], batches, column)) {
        group->chunks.push_back(
            encode_leaf(leaf, leaves_[group->chunks.size()], codec ? &*codec : nullptr, group->pages));
      }
    }
    for (const EncodedChunk& chunk : group->chunks) group->pages.append(chunk.bloom_filter);
    return group;
  }

  std::unique_ptr<FileSink> start(std::unique_ptr<OutputFile> file) const override {
    return std::make_unique<ParquetSink>(*footer_, std::move(file));
  }

 private:
  Schema schema_;
  const NamedCodec* codec_;
  WrittenCalendar calendar_;
  std::unique_ptr<const FooterTemplate> footer_;
  std::vector<WrittenLeaf> leaves_;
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
      schema, options,
      WrittenForm{timestamps, options.flag({.setting = "spark.sql.parquet.writeLegacyFormat"}, false),
                  options.flag({.setting = "spark.sql.parquet.fieldId.write.enabled"}, true)},
      WrittenCalendar{dates, timestamps == TimestampForm::kInt96 ? int96 : dates,
                      &TimeZone::named(options.settings().time_zone)});
}
}  // namespace skiff::parquet
