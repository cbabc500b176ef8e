#include "sources/files_scan.h"

#include <algorithm>

#include "formats/read_failure.h"
#include "plan/distant_scan.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// Reads each window whole, so that a failure can end the split before any of the window is seen.
class ForgivingReader final : public SplitReader {
 public:
  ForgivingReader(std::unique_ptr<SplitReader> rows, size_t columns, const std::string& uri,
                  IgnoredFailures ignored)
      : rows_(std::move(rows)),
        window_{.columns = std::vector<VectorPtr>(columns)},
        uri_(&uri),
        ignored_(ignored) {}

  RowIndex next_window(RowIndex max_rows) override try {
    window_.rows = rows_ ? rows_->next_window(max_rows) : 0;
    for (size_t i = 0; i < window_.columns.size() && window_.rows > 0; ++i)
      window_.columns[i] = rows_->read(i, {.size = window_.rows});
    return window_.rows;
  } catch (...) {
    ignored_.pass_or_rethrow(*uri_);
    rows_.reset();
    return 0;
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    return select_rows(Batch{{window_.columns[column]}, window_.rows}, rows).columns[0];
  }

 private:
  std::unique_ptr<SplitReader> rows_;
  Batch window_;
  const std::string* uri_;
  IgnoredFailures ignored_;
};

/// Adds the partition columns to a file's own, and its name to its failures.
class FileSplitReader final : public SplitReader {
 public:
  FileSplitReader(std::unique_ptr<SplitReader> rows, const ScannedFile& file,
                  std::span<const ColumnOrigin> origins, FileBlock block)
      : rows_(std::move(rows)), file_(&file), origins_(origins), block_(block) {}

  RowIndex next_window(RowIndex max_rows) override try {
    return rows_ ? rows_->next_window(max_rows) : 0;
  } catch (...) {
    rethrow_naming_file(file_->uri);
  }

  VectorPtr read(size_t column, const Selection& rows) override try {
    const ColumnOrigin& origin = origins_[column];
    if (origin.fact) {
      const Schema& parts = origin.fact_type.fields();
      const bool numbers_rows = !parts.empty() && parts.back().name == "row_index";
      return file_fact(*origin.fact, origin.fact_type, file_->uri, file_->file->status(), block_, rows.size,
                       numbers_rows ? flatten(rows_->read(origin.index, rows)) : nullptr);
    }
    if (origin.is_partition) return constant_of((*file_->partition_values)[origin.index], rows.size);
    return rows_->read(origin.index, rows);
  } catch (...) {
    rethrow_naming_file(file_->uri);
  }

 private:
  std::unique_ptr<SplitReader> rows_;  ///< Null if no row is wanted.
  const ScannedFile* file_;
  std::span<const ColumnOrigin> origins_;
  FileBlock block_;
};

class FilesScan final : public DistantScan {
 public:
  FilesScan(std::vector<ScannedFile> files, std::vector<FileColumn> file_columns,
            std::vector<ColumnOrigin> origins, const FilePacking& packing, IgnoredFailures ignored)
      : ignored_(ignored),
        files_(std::move(files)),
        file_columns_(std::move(file_columns)),
        origins_(std::move(origins)) {
    int64_t total_bytes = 0;
    for (const ScannedFile& file : files_) {
      total_bytes += size_of(file) + packing.open_cost_bytes;
      try {
        scans_.push_back(file.file->scan(file_columns_));
      } catch (...) {
        ignored_.pass_or_rethrow(file.uri);
        scans_.emplace_back();
      }
    }
    const int64_t even_share = std::max(packing.open_cost_bytes, total_bytes / packing.least_partitions);
    assign_partitions(std::max<int64_t>(std::min(packing.max_partition_bytes, even_share), 1),
                      packing.open_cost_bytes);
  }

  size_t split_count() const override { return splits_.size(); }
  int32_t partition_count() const override { return partitions_; }
  int32_t partition_of(size_t split) const override { return splits_[split].partition; }
  size_t most_ahead() const override { return !files_.empty() && is_remote(files_[0].uri) ? 32 : 0; }
  size_t fetched_bytes(size_t split) const override {
    return scans_[splits_[split].file]->fetched_bytes(splits_[split].split);
  }

  std::unique_ptr<SplitReader> open(size_t split) const override {
    const Split& place = splits_[split];
    const ScannedFile& file = files_[place.file];
    std::unique_ptr<SplitReader> rows;
    try {
      rows = scans_[place.file]->open(place.split);
    } catch (...) {
      ignored_.pass_or_rethrow(file.uri);
    }
    if (ignored_.corrupt)
      rows = std::make_unique<ForgivingReader>(std::move(rows), file_columns_.size(), file.uri, ignored_);
    return std::make_unique<FileSplitReader>(std::move(rows), file, origins_, place.block);
  }

 private:
  struct Split {
    size_t file;
    size_t split;
    int32_t partition;
    FileBlock block;
  };

  static int64_t size_of(const ScannedFile& file) { return static_cast<int64_t>(file.file->status().size); }

  struct Range {
    size_t file;
    FileBlock block;
    size_t first_split;
    size_t end_split;
  };

  std::vector<Range> cut_into_ranges(int64_t range_bytes) const {
    std::vector<Range> ranges;
    for (size_t file = 0; file < files_.size(); ++file) {
      if (!scans_[file]) continue;
      const FileScan& scan = *scans_[file];
      const int64_t size = size_of(files_[file]);
      size_t split = 0;
      for (int64_t begin = 0, end = 0; begin < size; begin = end) {
        end = begin + std::min(range_bytes, size - begin);
        const size_t first = split;
        while (split < scan.split_count() && (end == size || std::cmp_less(scan.split_position(split), end)))
          ++split;
        ranges.push_back({file, {begin, end - begin}, first, split});
      }
    }
    return ranges;
  }

  /// Fills each partition with ranges while they fit, the longest first.
  void assign_partitions(int64_t partition_bytes, int64_t open_cost_bytes) {
    std::vector<Range> ranges = cut_into_ranges(partition_bytes);
    std::ranges::stable_sort(ranges, std::greater(), [](const Range& range) { return range.block.length; });
    int64_t filled = 0;
    for (const Range& range : ranges) {
      if (filled > 0 && filled + range.block.length > partition_bytes) {
        ++partitions_;
        filled = 0;
      }
      filled += range.block.length + open_cost_bytes;
      for (size_t split = range.first_split; split < range.end_split; ++split)
        splits_.push_back(
            {.file = range.file, .split = split, .partition = partitions_ - 1, .block = range.block});
    }
  }

  IgnoredFailures ignored_;
  std::vector<ScannedFile> files_;
  std::vector<FileColumn> file_columns_;
  std::vector<ColumnOrigin> origins_;
  std::vector<std::unique_ptr<FileScan>> scans_;
  std::vector<Split> splits_;
  int32_t partitions_ = 1;
};
}  // namespace

std::unique_ptr<TableScan> scan_files(std::vector<ScannedFile> files, std::vector<FileColumn> file_columns,
                                      std::vector<ColumnOrigin> origins, const FilePacking& packing,
                                      IgnoredFailures ignored) {
  return std::make_unique<FilesScan>(std::move(files), std::move(file_columns), std::move(origins), packing,
                                     ignored);
}
}  // namespace skiff
