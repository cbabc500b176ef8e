#include "sources/absent_columns.h"

#include <algorithm>

#include "vector/builder.h"

namespace skiff {
namespace {
/// For each column of a scan: its constant, or null if the file has it.
using Constants = std::vector<const Value*>;

class FilledReader final : public SplitReader {
 public:
  FilledReader(std::unique_ptr<SplitReader> reader, const Constants& constants)
      : reader_(std::move(reader)), constants_(constants) {}

  RowIndex next_window(RowIndex max_rows) override { return reader_->next_window(max_rows); }
  VectorPtr read(size_t column, const Selection& rows) override {
    return constants_[column] ? constant_of(*constants_[column], rows.size) : reader_->read(column, rows);
  }

 private:
  std::unique_ptr<SplitReader> reader_;
  const Constants& constants_;
};

class FilledScan final : public FileScan {
 public:
  FilledScan(const DataFile& file, std::span<const FileColumn> columns,
             const std::map<std::string, Value>& values)
      : columns_(columns.begin(), columns.end()) {
    for (FileColumn& column : columns_) {
      const auto found = values.find(column.field.name);
      constants_.push_back(found == values.end() ? nullptr : &found->second);
      if (found != values.end()) column.may_match = nullptr;  // The file would take it for all nulls.
    }
    scan_ = file.scan(columns_);
  }

  size_t split_count() const override { return scan_->split_count(); }
  uint64_t split_position(size_t split) const override { return scan_->split_position(split); }
  uint64_t fetched_bytes(size_t split) const override { return scan_->fetched_bytes(split); }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    std::unique_ptr<SplitReader> reader = scan_->open(split);
    return reader ? std::make_unique<FilledReader>(std::move(reader), constants_) : nullptr;
  }

 private:
  std::vector<FileColumn> columns_;
  Constants constants_;
  std::unique_ptr<FileScan> scan_;
};

class FilledFile final : public DataFile {
 public:
  FilledFile(std::shared_ptr<const DataFile> file, std::map<std::string, Value> values)
      : file_(std::move(file)), values_(std::move(values)) {}

  const FileStatus& status() const override { return file_->status(); }
  Schema schema() const override { return file_->schema(); }
  double row_count() const override { return file_->row_count(); }
  ColumnStatistics statistics(const Field& field) const override {
    return values_.contains(field.name) ? ColumnStatistics{} : file_->statistics(field);
  }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override {
    return std::make_unique<FilledScan>(*file_, columns, values_);
  }

 private:
  std::shared_ptr<const DataFile> file_;
  std::map<std::string, Value> values_;
};
}  // namespace

FileOpener with_absent_columns(FileOpener opener, std::map<std::string, Value> values, bool case_sensitive) {
  if (values.empty()) return opener;
  return [opener = std::move(opener), values = std::move(values), case_sensitive](const Storage& storage,
                                                                                  const FileStatus& listed) {
    std::shared_ptr<const DataFile> file = opener(storage, listed);
    const Schema stored = file->schema();
    std::map<std::string, Value> absent = values;
    std::erase_if(absent, [&](const auto& entry) {
      return std::ranges::any_of(
          stored, [&](const Field& field) { return same_name(field.name, entry.first, case_sensitive); });
    });
    return absent.empty() ? file : std::make_shared<const FilledFile>(file, std::move(absent));
  };
}
}  // namespace skiff
