#pragma once
#include "exec/materialize.h"
#include "exec/runtime_filter.h"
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
  /// The `sort_prefixes` of the first key.
  std::vector<uint64_t> prefixes(const Batch& batch) const {
    return sort_prefixes(*keys_of(batch)[0], orders_[0]);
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
/// each task keeps only its best rows, and the scan learns which can no longer be among them.
Stream sort_stream(QueryContext& context, OperatorStats& stats, const Sort& sort, RuntimeFilters filters,
                   PlanInput plan_input);
}  // namespace skiff
