#include "formats/parquet/parquet_file.h"

#include <atomic>

#include "formats/parquet/parquet_scan.h"
#include "formats/parquet/statistics.h"

namespace skiff::parquet {
namespace {
class ParquetFile final : public DataFile {
 public:
  explicit ParquetFile(ParsedFile file) : file_(std::move(file)) {
    for (const RowGroup& group : file_.footer.row_groups) rows_ += static_cast<double>(group.rows);
  }

  const FileStatus& status() const override { return file_.status; }
  Schema schema() const override { return infer_schema(*file_.footer.schema, file_.planner->settings()); }
  double row_count() const override { return rows_; }
  ColumnStatistics statistics(const Field& field) const override {
    return file_statistics(*file_.reopen(), file_.footer,
                           plan_column(file_.footer.schema->root, field, file_.planner->settings()));
  }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override {
    return make_scan(file_, columns);
  }

 private:
  ParsedFile file_;
  double rows_ = 0;
};

/// A file shares its schema and plans with the one opened before it, where it can.
class ParquetOpener {
 public:
  explicit ParquetOpener(ReadSettings settings) : settings_(std::move(settings)) {}

  std::shared_ptr<const DataFile> open(const Storage& storage, const FileStatus& listed) {
    const std::unique_ptr<InputFile> input = storage.open_known(listed);
    std::shared_ptr<const SchemaPlanner> planner = last_.load();
    Footer footer = read_footer(*input, planner ? planner->schema() : nullptr);
    if (!planner || planner->schema() != footer.schema) {
      planner = std::make_shared<SchemaPlanner>(footer.schema, settings_);
      last_.store(planner);
    }
    return std::make_shared<ParquetFile>(
        ParsedFile{&storage, input->status(), std::move(footer), std::move(planner)});
  }

 private:
  ReadSettings settings_;
  std::atomic<std::shared_ptr<const SchemaPlanner>> last_;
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
  return [opener = std::make_shared<ParquetOpener>(settings)](
             const Storage& storage, const FileStatus& listed) { return opener->open(storage, listed); };
}
}  // namespace skiff::parquet
