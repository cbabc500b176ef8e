#include "sources/range_table.h"

#include <algorithm>

#include "errors/str_cat.h"

namespace skiff {
namespace {
constexpr Int128 kRangeSplitRows = Int128{1} << 18;
/// Splits grow beyond their usual size so that a vast range has no more than about this many.
constexpr Int128 kMostRangeSplits = Int128{1} << 16;

struct Progression {
  int64_t start;
  int64_t step;
  Int128 count;

  int64_t at(Int128 index) const { return static_cast<int64_t>(start + (index * step)); }
  bool operator==(const Progression& other) const = default;
};

class RangeReader final : public SplitReader {
 public:
  explicit RangeReader(Progression numbers) : numbers_(numbers) {}

  RowIndex next_window(RowIndex max_rows) override {
    position_ += size_;
    size_ = static_cast<RowIndex>(std::min<Int128>(numbers_.count - position_, max_rows));
    return size_;
  }

  VectorPtr read(size_t /*column*/, const Selection& rows) override {
    MutableVectorPtr ids = make_flat(TypeId::kLong, rows.size);
    // Unsigned, because a product may wrap where the sum still fits.
    const auto first = static_cast<uint64_t>(numbers_.at(position_));
    const auto step = static_cast<uint64_t>(numbers_.step);
    auto* out = ids->data<uint64_t>();
    for (RowIndex i = 0; i < rows.size; ++i) out[i] = first + (rows[i] * step);
    return ids;
  }

 private:
  Progression numbers_;
  Int128 position_ = 0;
  RowIndex size_ = 0;
};

/// Every partition has the same number of splits, so none needs to be stored.
class RangeScan final : public TableScan {
 public:
  RangeScan(Progression numbers, int32_t partitions)
      : numbers_(numbers),
        partitions_(partitions),
        splits_each_(
            static_cast<size_t>(std::min(numbers.count / kRangeSplitRows, kMostRangeSplits) / partitions) +
            1) {}

  size_t split_count() const override { return numbers_.count == 0 ? 0 : splits_each_ * partitions_; }
  int32_t partition_count() const override { return partitions_; }
  int32_t partition_of(size_t split) const override { return static_cast<int32_t>(split / splits_each_); }
  std::unique_ptr<SplitReader> open(size_t split) const override {
    const Int128 begin = numbers_.count * split / split_count();
    const Int128 end = numbers_.count * (split + 1) / split_count();
    return std::make_unique<RangeReader>(
        Progression{.start = numbers_.at(begin), .step = numbers_.step, .count = end - begin});
  }

 private:
  Progression numbers_;
  int32_t partitions_;
  size_t splits_each_;
};

class RangeTable final : public Table {
 public:
  RangeTable(Progression numbers, int32_t partitions) : numbers_(numbers), partitions_(partitions) {}

  const Schema& schema() const override { return schema_; }
  std::string describe() const override {
    return str_cat("range (", static_cast<uint64_t>(numbers_.count), " rows from ", numbers_.start, " by ",
                   numbers_.step, ")");
  }
  double row_count() const override { return static_cast<double>(numbers_.count); }
  ColumnStatistics statistics(size_t /*ordinal*/) const override {
    const int64_t last = numbers_.at(std::max<Int128>(numbers_.count - 1, 0));
    return {.min = Value::of_long(std::min(numbers_.start, last)),
            .max = Value::of_long(std::max(numbers_.start, last)),
            .may_have_nulls = false,
            .distinct = row_count()};
  }
  bool same_as(const Table& other) const override {
    const auto* range = dynamic_cast<const RangeTable*>(&other);
    return range != nullptr && range->numbers_ == numbers_ && range->partitions_ == partitions_;
  }
  std::unique_ptr<TableScan> scan(std::vector<ScanColumn> /*columns*/) const override {
    return std::make_unique<RangeScan>(numbers_, partitions_);
  }

 private:
  Schema schema_{{.name = "id", .type = TypeId::kLong, .nullable = false}};
  Progression numbers_;
  int32_t partitions_;
};
}  // namespace

TablePtr make_range_table(int64_t start, int64_t end, int64_t step, int32_t partitions) {
  const Int128 count = std::max<Int128>((Int128{end} - start + step - (step > 0 ? 1 : -1)) / step, 0);
  return std::make_shared<RangeTable>(Progression{.start = start, .step = step, .count = count},
                                      std::max(partitions, 1));
}
}  // namespace skiff
