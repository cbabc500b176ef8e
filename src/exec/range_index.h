#pragma once
#include <optional>

#include "eval/evaluator.h"
#include "plan/plans.h"
#include "vector/row_range.h"

namespace skiff {
/// The inequalities of a join without keys that a RangeIndex can serve: `low <= ceiling` and `high >= floor`,
/// where `low` and `high` read the build side and the others the probe side. One pair may be missing.
struct RangeCondition {
  ExprPtr low;
  ExprPtr ceiling;
  ExprPtr high;
  ExprPtr floor;
};

std::optional<RangeCondition> find_range_condition(const Exprs& terms, const Plan& build, const Plan& probe);

/// The build rows in order of `low`, with the greatest `high` so far, so that the rows that may match a probe
/// row lie together. It compares sort prefixes, so the join must still test its condition.
class RangeIndex {
 public:
  RangeIndex(RangeCondition condition, const Batch& build, const Attributes& columns);

  /// What `find` needs of the probe side.
  Exprs probe_exprs() const;
  /// Each probe row's part of `listed()`. The evaluator is of those.
  std::vector<RowRange> find(Evaluator& probe_bounds, const Batch& probe) const;
  const RowIndex* listed() const { return listed_.data(); }

 private:
  RangeCondition condition_;
  std::vector<RowIndex> listed_;
  std::vector<uint64_t> lows_;
  std::vector<uint64_t> highest_;
};
}  // namespace skiff
