#include <random>

#include "codecs/avro/encoder.h"
#include "codecs/avro/schema_json.h"
#include "errors/spark_error.h"
#include "formats/avro/avro_format.h"
#include "formats/avro/container.h"
#include "formats/avro/given_schema.h"
#include "formats/parquet/written_calendar.h"
#include "formats/records/record_file.h"
#include "formats/records/text_encoder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
std::string avro_codec_option(const Options& options) {
  std::string name =
      ascii_lower(options.text({"compression", "spark.sql.avro.compression.codec"}).value_or("snappy"));
  if (name == "uncompressed") return "null";
  if (name == "snappy" || name == "deflate" || name == "bzip2" || name == "xz" || name == "zstandard")
    return name;
  throw SparkError(ErrorKind::kIllegalArgument, "CODEC_SHORT_NAME_NOT_FOUND",
                   str_cat("Avro has no codec \"", name,
                           "\". It has uncompressed, snappy, deflate, bzip2, xz and zstandard."));
}

class AvroFileEncoder final : public JoiningEncoder {
 public:
  AvroFileEncoder(const Schema& schema, const Options& options)
      : type_(Type::structure(schema).as_nullable()), codec_(avro_codec_option(options)) {
    const parquet::Rebase rebase =
        parquet::rebase_mode(options, {.setting = "spark.sql.avro.datetimeRebaseModeInWrite"});
    calendar_ = {rebase, rebase, &TimeZone::named(options.settings().time_zone)};
    const std::optional<std::string> given = given_avro_schema(options);
    schema_ = given ? parse_avro_schema(*given) : avro_schema_for(type_, false);
    json_ = given ? *given
                  : avro_schema_json(schema_, options.text({"recordName"}).value_or("topLevelRecord"),
                                     options.text({"recordNamespace"}).value_or(""));
    std::random_device random;
    while (sync_.size() < kAvroSyncBytes) sync_ += static_cast<char>(random());
  }

  std::string extension() const override {
    return codec_ == "null" ? ".avro" : str_cat('.', codec_, ".avro");
  }

 private:
  void append_rows(const Batch& batch, std::string& out) const override {
    Vector rows{.type = type_, .physical = Physical::kStruct, .size = batch.rows};
    for (const VectorPtr& column : batch.columns)
      rows.children.push_back(flatten_wide(calendar_.rebase(column)));
    for (RowIndex row = 0; row < batch.rows; ++row) encode_avro(rows, row, type_, schema_, out);
  }

  std::string pack(std::string bytes, size_t rows) const override {
    std::string block;
    put_avro_long(static_cast<int64_t>(rows), block);
    put_avro_bytes(compress_avro_block(std::move(bytes), codec_), block);
    return block.append(sync_);
  }

  std::string stored_head() const override {
    // The version tells Spark that dates are Gregorian.
    std::vector<std::string_view> metadata{
        "avro.schema", json_, "avro.codec", codec_, parquet::kSparkVersionKey, "4.2.0"};
    const std::string zone(calendar_.zone->name());
    if (calendar_.dates == parquet::Rebase::kLegacy)
      metadata.insert(metadata.end(), {parquet::kLegacyDateTimeKey, "", parquet::kTimeZoneKey, zone});
    std::string head(kAvroMagic);
    put_avro_long(std::ssize(metadata) / 2, head);
    for (const std::string_view text : metadata) put_avro_bytes(text, head);
    put_avro_long(0, head);
    return head.append(sync_);
  }

  Type type_;
  std::string codec_;
  parquet::WrittenCalendar calendar_{};
  AvroSchema schema_;
  std::string json_;
  std::string sync_;
};
}  // namespace

std::unique_ptr<FileEncoder> make_avro_encoder(const Schema& schema, const Options& options) {
  options.refuse({"positionalFieldMatching"}, "false");
  check_stored_types(schema, "Avro",
                     [](const Type& type) { return is_document_type(type) && !type.is(TypeId::kVariant); });
  return std::make_unique<AvroFileEncoder>(schema, options);
}
}  // namespace skiff
