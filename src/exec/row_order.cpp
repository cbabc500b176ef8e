#include "exec/row_order.h"

#include "vector/rearrange.h"

namespace skiff {
RowOrder::RowOrder(const SortKeys& keys, KeyedColumns& columns) {
  for (const SortKey& key : keys) {
    positions_.push_back(columns.position_of(key.expr));
    orders_.push_back({key.ascending, key.nulls_first});
  }
}

RowOrder RowOrder::part(size_t first, size_t count) const {
  return {{std::from_range, std::span(positions_).subspan(first, count)},
          {std::from_range, orders().subspan(first, count)}};
}

std::vector<VectorPtr> RowOrder::keys_of(const Batch& batch) const {
  std::vector<VectorPtr> keys;
  for (const size_t position : positions_) keys.push_back(batch.columns[position]);
  return keys;
}

int RowOrder::compare(const Batch& left, RowIndex left_row, const Batch& right, RowIndex right_row) const {
  int sign = 0;
  for (size_t i = 0; sign == 0 && i < positions_.size(); ++i) {
    sign = compare_in_order(*left.columns[positions_[i]], left_row, *right.columns[positions_[i]], right_row,
                            orders_[i]);
  }
  return sign;
}

Batch RowOrder::sorted(const Batch& batch) const {
  return select_rows(batch, sorted_rows(keys_of(batch), orders_, batch.rows));
}
}  // namespace skiff
