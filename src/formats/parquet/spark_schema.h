#pragma once
#include "formats/options.h"
#include "formats/parquet/footer.h"
#include "types/type.h"

namespace skiff::parquet {
/// The footer's properties that Spark writes.
constexpr std::string_view kSparkSchemaKey = "org.apache.spark.sql.parquet.row.metadata";
constexpr std::string_view kSparkVersionKey = "org.apache.spark.version";
constexpr std::string_view kLegacyDateTimeKey = "org.apache.spark.legacyDateTime";
constexpr std::string_view kLegacyInt96Key = "org.apache.spark.legacyINT96";
constexpr std::string_view kTimeZoneKey = "org.apache.spark.timeZone";

/// How to read or write days before 1582 and instants before 1900, which Spark 2 counted in another calendar.
enum class Rebase : uint8_t { kCorrected, kLegacy, kException };

Rebase rebase_mode(const Options& options, OptionName name);

/// The id that a field's metadata gives it, or -1.
int field_id_of(const Field& field);

struct ReadSettings {
  bool case_sensitive = false;
  bool binary_as_string = false;
  bool infer_timestamp_ntz = true;
  bool nanos_as_long = false;
  bool matches_field_ids = false;
  bool ignores_missing_ids = false;
  Rebase datetime_rebase = Rebase::kCorrected;
  Rebase int96_rebase = Rebase::kCorrected;
  std::string legacy_time_zone;  ///< The zone that old instants were written in.
};

/// The columns as Spark infers them, all nullable. Throws SparkError for a type that Spark refuses.
Schema infer_schema(const FileSchema& file, const ReadSettings& settings);

/// `settings`, overruled by what a file written by Spark says of its calendar.
ReadSettings settings_for_file(const FileSchema& file, ReadSettings settings);
/// A group's fields, as a struct.
Type infer_fields(const SchemaNode& group, const ReadSettings& settings);
}  // namespace skiff::parquet
