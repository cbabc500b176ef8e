#include "sources/files_scan.h"

#include <algorithm>

#include "sources/read_failure.h"
#include "vector/builder.h"

namespace skiff {
namespace {
/// Adds the partition columns to a file's own, and its name to its failures.
class FileSplitReader final : public SplitReader {
 public:
  FileSplitReader(std::unique_ptr<SplitReader> rows, const ScannedFile& file,
                  std::span<const ColumnOrigin> origins)
      : rows_(std::move(rows)), file_(&file), origins_(origins) {}

  RowIndex next_window(RowIndex max_rows) override try {
    return rows_ ? rows_->next_window(max_rows) : 0;
  } catch (...) {
    rethrow_naming_file(file_->uri);
  }

  VectorPtr read(size_t column, const Selection& rows) override try {
    const ColumnOrigin origin = origins_[column];
    if (origin.is_partition) return constant_of((*file_->partition_values)[origin.index], rows.size);
    return rows_->read(origin.index, rows);
  } catch (...) {
    rethrow_naming_file(file_->uri);
  }

 private:
  std::unique_ptr<SplitReader> rows_;  ///< Null if no row is wanted.
  const ScannedFile* file_;
  std::span<const ColumnOrigin> origins_;
};

class FilesScan final : public TableScan {
 public:
  FilesScan(std::vector<ScannedFile> files, std::vector<FileColumn> file_columns,
            std::vector<ColumnOrigin> origins, const FilePacking& packing)
      : files_(std::move(files)), file_columns_(std::move(file_columns)), origins_(std::move(origins)) {
    int64_t total_bytes = 0;
    for (const ScannedFile& file : files_) {
      total_bytes += size_of(file) + packing.open_cost_bytes;
      try {
        scans_.push_back(file.file->scan(file_columns_));
      } catch (...) {
        rethrow_naming_file(file.uri);
      }
    }
    const int64_t even_share = std::max(packing.open_cost_bytes, total_bytes / packing.least_partitions);
    assign_partitions(std::max<int64_t>(std::min(packing.max_partition_bytes, even_share), 1),
                      packing.open_cost_bytes);
  }

  size_t split_count() const override { return splits_.size(); }
  int32_t partition_count() const override { return partitions_; }
  int32_t partition_of(size_t split) const override { return splits_[split].partition; }

  std::unique_ptr<SplitReader> open(size_t split) const override {
    const Split& place = splits_[split];
    try {
      return std::make_unique<FileSplitReader>(scans_[place.file]->open(place.split), files_[place.file],
                                               origins_);
    } catch (...) {
      rethrow_naming_file(files_[place.file].uri);
    }
  }

 private:
  struct Split {
    size_t file;
    size_t split;
    int32_t partition;
  };

  static int64_t size_of(const ScannedFile& file) { return static_cast<int64_t>(file.file->status().size); }

  /// Cuts files into ranges of `partition_bytes`, and fills each partition with ranges while they fit.
  void assign_partitions(int64_t partition_bytes, int64_t open_cost_bytes) {
    int64_t filled = 0;
    for (size_t file = 0; file < files_.size(); ++file) {
      const FileScan& scan = *scans_[file];
      const int64_t size = size_of(files_[file]);
      size_t split = 0;
      for (int64_t begin = 0, end = 0; begin < size; begin = end) {
        end = begin + std::min(partition_bytes, size - begin);
        if (filled > 0 && filled + (end - begin) > partition_bytes) {
          ++partitions_;
          filled = 0;
        }
        filled += end - begin + open_cost_bytes;
        for (; split < scan.split_count() && (end == size || std::cmp_less(scan.split_position(split), end));
             ++split) {
          splits_.push_back({.file = file, .split = split, .partition = partitions_ - 1});
        }
      }
    }
  }

  std::vector<ScannedFile> files_;
  std::vector<FileColumn> file_columns_;
  std::vector<ColumnOrigin> origins_;
  std::vector<std::unique_ptr<FileScan>> scans_;
  std::vector<Split> splits_;
  int32_t partitions_ = 1;
};
}  // namespace

std::unique_ptr<TableScan> scan_files(std::vector<ScannedFile> files, std::vector<FileColumn> file_columns,
                                      std::vector<ColumnOrigin> origins, const FilePacking& packing) {
  return std::make_unique<FilesScan>(std::move(files), std::move(file_columns), std::move(origins), packing);
}
}  // namespace skiff
