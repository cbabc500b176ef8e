#include "formats/parquet/parquet_file.h"

#include "formats/parquet/parquet_scan.h"
#include "formats/parquet/statistics.h"

namespace skiff::parquet {
namespace {
class ParquetFile final : public DataFile {
 public:
  ParquetFile(const Storage& storage, const InputFile& input, const ReadSettings& settings)
      : file_{.storage = &storage, .status = input.status(), .footer = read_footer(input)} {
    file_.settings = settings_for_file(file_.footer, settings);
    for (const RowGroup& group : file_.footer.row_groups) rows_ += static_cast<double>(group.rows);
  }

  const FileStatus& status() const override { return file_.status; }
  Schema schema() const override { return infer_schema(file_.footer, file_.settings); }
  double row_count() const override { return rows_; }
  ColumnStatistics statistics(const Field& field) const override {
    return file_statistics(*file_.reopen(), file_.footer,
                           plan_column(file_.footer.root, field, file_.settings));
  }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override {
    return make_scan(file_, columns);
  }

 private:
  ParsedFile file_;
  double rows_ = 0;
};
}  // namespace

FileOpener make_opener(const Options& options) {
  options.refuse({.setting = "spark.sql.parquet.int96AsTimestamp"}, "true");
  options.refuse({.setting = "spark.sql.parquet.int96TimestampConversion"}, "false");
  const ReadSettings settings{
      .case_sensitive = options.settings().case_sensitive,
      .binary_as_string = options.flag({.setting = "spark.sql.parquet.binaryAsString"}, false),
      .infer_timestamp_ntz = options.flag({.setting = "spark.sql.parquet.inferTimestampNTZ.enabled"}, true),
      .nanos_as_long = options.flag({.setting = "spark.sql.legacy.parquet.nanosAsLong"}, false),
      .matches_field_ids = options.flag({.setting = "spark.sql.parquet.fieldId.read.enabled"}, false),
      .ignores_missing_ids = options.flag({.setting = "spark.sql.parquet.fieldId.read.ignoreMissing"}, false),
      .datetime_rebase = rebase_mode(
          options, {.option = "datetimeRebaseMode", .setting = "spark.sql.parquet.datetimeRebaseModeInRead"}),
      .int96_rebase = rebase_mode(
          options, {.option = "int96RebaseMode", .setting = "spark.sql.parquet.int96RebaseModeInRead"}),
      .legacy_time_zone = options.settings().time_zone};
  return [settings](const Storage& storage, const std::string& path) {
    return std::make_shared<ParquetFile>(storage, *storage.open(path), settings);
  };
}
}  // namespace skiff::parquet
