#include "sources/memory_table.h"

#include <algorithm>

#include "errors/str_cat.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kMemorySplitRows = size_t{1} << 17;

/// Rows `begin` to `end` of the table.
struct MemorySplit {
  size_t begin;
  size_t end;
  int32_t partition;
};

struct MemoryRows {
  std::vector<Batch> batches;
  std::vector<size_t> starts{0};  ///< Each batch's first row, then the count of all rows.
  std::vector<size_t> partition_ends{};

  explicit MemoryRows(std::vector<Batch> given) : batches(std::move(given)) {
    for (const Batch& batch : batches) starts.push_back(starts.back() + batch.rows);
  }
};

class MemoryReader final : public SplitReader {
 public:
  MemoryReader(const MemoryRows& rows, const std::vector<ScanColumn>& columns, MemorySplit split)
      : rows_(&rows), columns_(&columns), rest_(split) {}

  RowIndex next_window(RowIndex max_rows) override {
    if (rest_.begin == rest_.end) return 0;
    const auto next = std::ranges::upper_bound(rows_->starts, rest_.begin);
    batch_ = &rows_->batches[next - rows_->starts.begin() - 1];
    offset_ = static_cast<RowIndex>(rest_.begin - next[-1]);
    size_ = static_cast<RowIndex>(std::min<size_t>(std::min(*next, rest_.end) - rest_.begin, max_rows));
    rest_.begin += size_;
    return size_;
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    const VectorPtr& whole = batch_->columns[(*columns_)[column].ordinal];
    if (rows.is_prefix()) return slice_rows(whole, offset_, rows.size);
    return select_rows(slice_rows(whole, offset_, size_), rows);
  }

 private:
  const MemoryRows* rows_;
  const std::vector<ScanColumn>* columns_;
  MemorySplit rest_;
  const Batch* batch_ = nullptr;
  RowIndex offset_ = 0;
  RowIndex size_ = 0;
};

class MemoryScan final : public TableScan {
 public:
  MemoryScan(const MemoryRows& rows, std::vector<ScanColumn> columns)
      : rows_(&rows),
        columns_(std::move(columns)),
        partitions_(static_cast<int32_t>(rows.partition_ends.size())) {
    for (int32_t partition = 0; partition < partitions_; ++partition) {
      const size_t end = rows.partition_ends[partition];
      for (size_t begin = partition == 0 ? 0 : rows.partition_ends[partition - 1]; begin < end;
           begin += kMemorySplitRows) {
        splits_.push_back(
            {.begin = begin, .end = std::min(end, begin + kMemorySplitRows), .partition = partition});
      }
    }
  }

  size_t split_count() const override { return splits_.size(); }
  int32_t partition_count() const override { return partitions_; }
  int32_t partition_of(size_t split) const override { return splits_[split].partition; }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    return std::make_unique<MemoryReader>(*rows_, columns_, splits_[split]);
  }

 private:
  const MemoryRows* rows_;
  std::vector<ScanColumn> columns_;
  int32_t partitions_;
  std::vector<MemorySplit> splits_;
};

class MemoryTable final : public Table {
 public:
  MemoryTable(Schema schema, MemoryRows rows) : schema_(std::move(schema)), rows_(std::move(rows)) {}

  const Schema& schema() const override { return schema_; }
  std::string describe() const override { return str_cat("memory (", rows_.starts.back(), " rows)"); }
  double row_count() const override { return static_cast<double>(rows_.starts.back()); }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const override {
    return std::make_unique<MemoryScan>(rows_, std::move(columns));
  }

 private:
  Schema schema_;
  MemoryRows rows_;
};
}  // namespace

TablePtr make_memory_table(Schema schema, std::vector<Batch> batches, int32_t partitions) {
  MemoryRows rows(std::move(batches));
  const size_t count = std::max(partitions, 1);
  for (size_t done = 1; done <= count; ++done)
    rows.partition_ends.push_back(rows.starts.back() * done / count);
  return std::make_shared<MemoryTable>(std::move(schema), std::move(rows));
}
}  // namespace skiff
