#pragma once
#include "exec/block.h"
#include "exec/row_order.h"
#include "exec/runtime_filter.h"

namespace skiff {
/// The sort prefix of the first key beyond which no row can be among the first k. It only ever tightens.
class TopKThreshold final : public ValueTest {
 public:
  explicit TopKThreshold(SortOrder order) : order_(order) {}

  Buffer test(const VectorPtr& values) const override;
  bool may_match(const ColumnStatistics& statistics) const override;
  bool rejects_null() const override { return false; }
  void tighten(uint64_t prefix);

 private:
  SortOrder order_;
  std::atomic<uint64_t> prefix_{~uint64_t{0}};
};

/// Runs the stream and keeps each task's first `limit` rows, or more if they are too long to hold.
Blocks top_rows(QueryContext& context, OperatorStats& stats, Stream input, const RowOrder& order,
                RowIndex limit, TopKThreshold& threshold);
}  // namespace skiff
