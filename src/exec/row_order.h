#pragma once
#include "exec/row_operators.h"
#include "vector/sort.h"

namespace skiff {
/// Orders batches by some of their columns.
class RowOrder {
 public:
  RowOrder(std::vector<size_t> positions, std::vector<SortOrder> orders)
      : positions_(std::move(positions)), orders_(std::move(orders)) {}
  /// Adds to `columns` the keys that are not among them.
  RowOrder(const SortKeys& keys, KeyedColumns& columns);

  const std::vector<size_t>& positions() const { return positions_; }
  std::span<const SortOrder> orders() const { return orders_; }
  /// The order by `count` of the keys, from the `first` on.
  RowOrder part(size_t first, size_t count) const;
  std::vector<VectorPtr> keys_of(const Batch& batch) const;
  /// The `sort_prefixes` of the first key.
  std::vector<uint64_t> prefixes(const Batch& batch) const {
    return sort_prefixes(*batch.columns[positions_[0]], orders_[0]);
  }
  /// The sign of the order of two rows.
  int compare(const Batch& left, RowIndex left_row, const Batch& right, RowIndex right_row) const;
  Batch sorted(const Batch& batch) const;

 private:
  std::vector<size_t> positions_;
  std::vector<SortOrder> orders_;
};
}  // namespace skiff
