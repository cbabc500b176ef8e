#include "exec/block_table.h"

#include "errors/str_cat.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kSplitRows = size_t{1} << 17;

class BlockReader final : public SplitReader {
 public:
  BlockReader(std::span<const BlockPtr> blocks, std::span<const ScanColumn> columns)
      : rest_(blocks), columns_(columns) {
    std::vector<size_t> ordinals;
    for (const ScanColumn& column : columns) ordinals.push_back(column.ordinal);
    wanted_ = only_columns(ordinals);
  }

  RowIndex next_window(RowIndex max_rows) override {
    for (offset_ += size_; offset_ == batch_.rows; offset_ = 0) {
      if (rest_.empty()) return 0;
      batch_ = rest_[0]->load(wanted_);
      rest_ = rest_.subspan(1);
    }
    return size_ = std::min(max_rows, batch_.rows - offset_);
  }

  VectorPtr read(size_t column, const Selection& rows) override {
    return select_rows(slice_rows(batch_.columns[columns_[column].ordinal], offset_, size_), rows);
  }

 private:
  std::span<const BlockPtr> rest_;
  std::span<const ScanColumn> columns_;
  WantedColumns wanted_;
  Batch batch_;
  RowIndex offset_ = 0;
  RowIndex size_ = 0;
};

class BlockScan final : public TableScan {
 public:
  BlockScan(std::span<const BlockPtr> blocks, int32_t partitions, std::vector<ScanColumn> columns)
      : partitions_(partitions), columns_(std::move(columns)) {
    for (size_t begin = 0, end = 0; begin < blocks.size(); begin = end) {
      for (size_t rows = 0; end < blocks.size() && rows < kSplitRows &&
                            blocks[end]->partition() == blocks[begin]->partition();)
        rows += blocks[end++]->rows();
      splits_.push_back(blocks.subspan(begin, end - begin));
    }
  }

  size_t split_count() const override { return splits_.size(); }
  int32_t partition_count() const override { return partitions_; }
  int32_t partition_of(size_t split) const override { return splits_[split][0]->partition(); }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    return std::make_unique<BlockReader>(splits_[split], columns_);
  }

 private:
  int32_t partitions_;
  std::vector<ScanColumn> columns_;
  std::vector<std::span<const BlockPtr>> splits_;
};

class BlockTable final : public Table {
 public:
  BlockTable(Schema schema, Blocks blocks, int32_t partitions)
      : schema_(std::move(schema)),
        blocks_(std::move(blocks)),
        rows_(total_rows(blocks_)),
        partitions_(partitions) {}

  const Schema& schema() const override { return schema_; }
  std::string describe() const override { return str_cat("cache (", rows_, " rows)"); }
  double row_count() const override { return static_cast<double>(rows_); }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> columns) const override {
    return std::make_unique<BlockScan>(blocks_, partitions_, std::move(columns));
  }

 private:
  Schema schema_;
  Blocks blocks_;
  size_t rows_;
  int32_t partitions_;
};
}  // namespace

TablePtr make_block_table(Schema schema, Blocks blocks, int32_t partitions) {
  return std::make_shared<BlockTable>(std::move(schema), std::move(blocks), partitions);
}
}  // namespace skiff
