#include "formats/parquet/parquet_scan.h"

#include <algorithm>
#include <atomic>

#include "formats/parquet/bloom_filter.h"
#include "formats/parquet/column_reader.h"
#include "formats/parquet/statistics.h"
#include "formats/row_index.h"
#include "plan/scan_hints.h"

namespace skiff::parquet {
namespace {
/// A large row group is shared out in pieces. Each decodes the dictionaries again, so there are few.
constexpr int64_t kLeastPieceRows = 1 << 18;
constexpr int64_t kMostPieces = 16;
/// A page index that has pruned nothing this many times is read only now and then.
constexpr uint32_t kFruitlessIndexReads = 4;
constexpr uint32_t kIndexRetryPeriod = 32;
/// A window holds about this many bytes of pages at most, so that wide rows come in small batches.
constexpr int64_t kWindowBytes = 4 << 20;

struct RowRange {
  int64_t begin;
  int64_t end;
};

/// The parts of `ranges` outside `gap`.
std::vector<RowRange> subtract_range(const std::vector<RowRange>& ranges, RowRange gap) {
  std::vector<RowRange> rest;
  for (const RowRange range : ranges) {
    if (range.begin < gap.begin)
      rest.push_back({.begin = range.begin, .end = std::min(range.end, gap.begin)});
    if (range.end > gap.end) rest.push_back({.begin = std::max(range.begin, gap.end), .end = range.end});
  }
  return rest;
}

/// The parts of a row group that some columns take.
struct StoredExtent {
  StoredExtent(const RowGroup& group, std::span<const ColumnPlan> plans) {
    for (const ColumnPlan& plan : plans) add(group, plan);
  }

  void add(const RowGroup& group, const ColumnPlan& plan) {
    constexpr uint64_t kReadAheadBytes = 512;  // For a page header, whose size is not known.
    for (const ColumnPlan& child : plan.children) add(group, child);
    if (plan.node == nullptr || !plan.children.empty()) return;
    const ColumnChunk& chunk = group.chunks[plan.node->leaf];
    chunks.push_back({chunk.pages.offset, chunk.pages.size + kReadAheadBytes});
    bytes += chunk.pages.size;
    uncompressed_bytes += std::max(chunk.uncompressed_bytes, chunk.pages.size);
  }

  /// Whether a read for each chunk would cost more than all the bytes from the first to the last.
  bool are_chunks_tiny() const {
    constexpr uint64_t kTinyChunkBytes = 4 << 10;
    if (chunks.size() < 2) return false;
    const auto [first, last] = std::ranges::minmax(chunks, {}, &ByteRange::offset);
    return last.offset + last.size - first.offset <= chunks.size() * kTinyChunkBytes;
  }

  std::vector<ByteRange> chunks;
  uint64_t bytes = 0;
  uint64_t uncompressed_bytes = 0;
};

bool has_lists(const ColumnPlan& plan) {
  return plan.node != nullptr &&
         (plan.node->row_repetition > 0 || std::ranges::any_of(plan.children, has_lists));
}

class RowGroupReader final : public SplitReader {
 public:
  RowGroupReader(std::unique_ptr<InputFile> file, const RowGroup& group, std::span<const ColumnPlan> plans,
                 std::vector<RowRange> ranges, size_t row_index_column)
      : ranges_(std::move(ranges)), row_index_column_(row_index_column), rows_before_(group.first_row) {
    const StoredExtent extent(group, plans);
    const bool holds = is_remote(file->status().path) || extent.are_chunks_tiny();
    file_ = holds ? holding_ranges(std::move(file), extent.chunks) : std::move(file);
    columns_.reserve(plans.size());
    for (const ColumnPlan& plan : plans) columns_.emplace_back(*file_, group, plan);
    most_rows_ = static_cast<int64_t>(kWindowBytes / ((extent.uncompressed_bytes / group.rows) + 1)) + 1;
    std::ranges::reverse(ranges_);
  }

  RowIndex next_window(RowIndex max_rows) override {
    if (ranges_.empty()) return 0;
    RowRange& range = ranges_.back();
    const int64_t size = std::min({range.end - range.begin, int64_t{max_rows}, most_rows_});
    first_row_ = std::exchange(range.begin, range.begin + size);
    if (range.begin == range.end) ranges_.pop_back();
    return static_cast<RowIndex>(size);
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    if (column != row_index_column_) return columns_[column].read(first_row_, rows);
    const MutableVectorPtr indexes = make_flat(TypeId::kLong, rows.size);
    for (RowIndex i = 0; i < rows.size; ++i)
      indexes->data<int64_t>()[i] = rows_before_ + first_row_ + rows[i];
    return indexes;
  }

 private:
  std::unique_ptr<InputFile> file_;
  std::vector<RowRange> ranges_;  ///< The rows still to come, last first.
  size_t row_index_column_;
  int64_t rows_before_;
  std::vector<ColumnReader> columns_;
  int64_t most_rows_ = 0;
  int64_t first_row_ = 0;
};

class ParquetScan final : public FileScan {
 public:
  ParquetScan(const ParsedFile& file, std::span<const FileColumn> columns)
      : file_(&file),
        columns_(columns),
        shared_plans_(file.planner->plan(columns)),
        plans_(*shared_plans_),
        fruitless_reads_(columns.size()) {
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].field.name == kRowIndexColumn) row_index_column_ = i;
    }
    // Finding a row of a list means decoding all before it, and in a remote file fetching that.
    const int64_t most_pieces = is_remote_ || std::ranges::any_of(plans_, has_lists) ? 1 : kMostPieces;
    for (const RowGroup& group : file.footer.row_groups) {
      const int64_t pieces = std::clamp<int64_t>(group.rows / kLeastPieceRows, 1, most_pieces);
      const int64_t piece_rows = group.rows / pieces;
      for (int64_t piece = 0; piece < pieces; ++piece) {
        const int64_t end = piece + 1 == pieces ? group.rows : piece_rows * (piece + 1);
        splits_.push_back({.group = &group, .rows = {.begin = piece_rows * piece, .end = end}});
      }
    }
  }

  size_t split_count() const override { return splits_.size(); }

  /// Spark gives a row group to the partition that holds its middle.
  uint64_t split_position(size_t split) const override {
    const std::vector<ColumnChunk>& chunks = splits_[split].group->chunks;
    if (chunks.empty()) return 0;
    return (chunks.front().pages.offset + chunks.back().pages.offset + chunks.back().pages.size) / 2;
  }

  uint64_t fetched_bytes(size_t split) const override {
    return std::min(StoredExtent(*splits_[split].group, plans_).bytes, kMostHeldBytes * 2);
  }

  std::unique_ptr<SplitReader> open(size_t split) const override {
    const RowGroup& group = *splits_[split].group;
    for (size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].may_match && !columns_[i].may_match(row_group_statistics(group, plans_[i])))
        return nullptr;
    }
    std::unique_ptr<InputFile> input = file_->reopen();
    std::vector<RowRange> ranges{splits_[split].rows};
    for (size_t i = 0; i < columns_.size() && !ranges.empty(); ++i) {
      if (!columns_[i].may_match || !plans_[i].has_values()) continue;
      const auto* sought = columns_[i].may_match.target<SoughtValues>();
      if (sought && !may_hold_any(*input, group.chunks[plans_[i].node->leaf], plans_[i], sought->values))
        return nullptr;
      if (!is_remote_) prune_pages(*input, group, i, ranges);
    }
    return std::make_unique<RowGroupReader>(std::move(input), group, plans_, std::move(ranges),
                                            row_index_column_);
  }

 private:
  struct Split {
    const RowGroup* group;
    RowRange rows;
  };

  void prune_pages(const InputFile& input, const RowGroup& group, size_t column,
                   std::vector<RowRange>& ranges) const {
    const uint32_t fruitless = fruitless_reads_[column]++;
    if (fruitless >= kFruitlessIndexReads && fruitless % kIndexRetryPeriod != 0) return;
    const ColumnPlan& plan = plans_[column];
    const std::vector<IndexedPage> pages = read_page_index(input, file_->footer, group, plan.node->leaf);
    for (size_t i = 0; i < pages.size(); ++i) {
      const RowRange rows{.begin = pages[i].first_row,
                          .end = i + 1 < pages.size() ? pages[i + 1].first_row : group.rows};
      if (rows.begin == rows.end) continue;
      const ColumnStatistics statistics =
          interpret_statistics(pages[i].statistics, rows.end - rows.begin, plan);
      if (columns_[column].may_match(statistics)) continue;
      ranges = subtract_range(ranges, rows);
      fruitless_reads_[column] = 0;
    }
  }

  const ParsedFile* file_;
  bool is_remote_ = is_remote(file_->status.path);
  std::span<const FileColumn> columns_;
  std::shared_ptr<const std::vector<ColumnPlan>> shared_plans_;
  std::span<const ColumnPlan> plans_;
  size_t row_index_column_ = SIZE_MAX;
  std::vector<Split> splits_;
  mutable std::vector<std::atomic<uint32_t>> fruitless_reads_;
};
}  // namespace

std::unique_ptr<InputFile> ParsedFile::reopen() const {
  std::unique_ptr<InputFile> input = storage->open_known(status);
  require(input->status() == status, "it changed while the query was reading it");
  return input;
}

std::unique_ptr<FileScan> make_scan(const ParsedFile& file, std::span<const FileColumn> columns) {
  return std::make_unique<ParquetScan>(file, columns);
}
}  // namespace skiff::parquet
