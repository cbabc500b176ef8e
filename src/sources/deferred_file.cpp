#include "sources/deferred_file.h"

namespace skiff {
namespace {
/// Reads a file's splits one after another.
class WholeFileReader final : public SplitReader {
 public:
  WholeFileReader(std::shared_ptr<const DataFile> file, std::span<const FileColumn> columns)
      : file_(std::move(file)), scan_(file_->scan(columns)) {
    if (scan_->split_count() > 0) split_ = scan_->open(next_split_++);
  }

  RowIndex next_window(RowIndex max_rows) override {
    for (;;) {
      if (const RowIndex rows = split_ ? split_->next_window(max_rows) : 0) return rows;
      split_.reset();
      if (next_split_ == scan_->split_count()) return 0;
      split_ = scan_->open(next_split_++);
    }
  }
  VectorPtr read(size_t column, const Selection& rows) override { return split_->read(column, rows); }

 private:
  std::shared_ptr<const DataFile> file_;
  std::unique_ptr<FileScan> scan_;
  std::unique_ptr<SplitReader> split_;
  size_t next_split_ = 0;
};

using DeferredOpening = std::function<std::shared_ptr<const DataFile>()>;

class DeferredScan final : public FileScan {
 public:
  DeferredScan(const DeferredOpening& open, std::span<const FileColumn> columns, uint64_t file_bytes)
      : open_(open), columns_(columns), file_bytes_(file_bytes) {}

  size_t split_count() const override { return 1; }
  uint64_t split_position(size_t /*split*/) const override { return 0; }
  uint64_t fetched_bytes(size_t /*split*/) const override { return file_bytes_; }
  std::unique_ptr<SplitReader> open(size_t /*split*/) const override {
    return std::make_unique<WholeFileReader>(open_(), columns_);
  }

 private:
  const DeferredOpening& open_;
  std::span<const FileColumn> columns_;
  uint64_t file_bytes_;
};

class DeferredFile final : public DataFile {
 public:
  DeferredFile(FileStatus listed, DeferredOpening open)
      : listed_(std::move(listed)), open_(std::move(open)) {}

  const FileStatus& status() const override { return listed_; }
  Schema schema() const override { return open_()->schema(); }
  double row_count() const override { return open_()->row_count(); }
  ColumnStatistics statistics(const Field& field) const override { return open_()->statistics(field); }
  std::unique_ptr<FileScan> scan(std::span<const FileColumn> columns) const override {
    return std::make_unique<DeferredScan>(open_, columns, listed_.size);
  }

 private:
  FileStatus listed_;
  DeferredOpening open_;
};
}  // namespace

std::shared_ptr<const DataFile> deferred_file(FileStatus listed, DeferredOpening open) {
  return std::make_shared<DeferredFile>(std::move(listed), std::move(open));
}
}  // namespace skiff
