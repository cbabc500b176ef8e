#pragma once
#include "exec/materialize.h"
#include "plan/plans.h"
#include "vector/sort.h"

namespace skiff {
/// Orders batches whose last columns are the keys.
class RowOrder {
 public:
  explicit RowOrder(const SortKeys& keys);

  const Exprs& exprs() const { return exprs_; }
  std::span<const SortOrder> orders() const { return orders_; }
  std::span<const VectorPtr> keys_of(const Batch& batch) const {
    return std::span(batch.columns).last(orders_.size());
  }
  Batch sorted(const Batch& batch) const;

 private:
  Exprs exprs_;
  std::vector<SortOrder> orders_;
};

/// Cuts the rows at sampled keys into buckets of about one size, in order. Equal keys share a bucket.
std::vector<Blocks> distribute_by_range(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                        size_t buckets, const RowOrder& order);

/// Cuts the input into spillable ranges; the stream that is returned sorts one at a time. With a small limit,
/// each task keeps only its best rows.
Stream sort_stream(QueryContext& context, OperatorStats& stats, const Sort& sort, Stream input);
}  // namespace skiff
