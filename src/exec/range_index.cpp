#include "exec/range_index.h"

#include <algorithm>
#include <numeric>

#include "errors/spark_error.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "vector/search.h"
#include "vector/sort.h"

namespace skiff {
namespace {
// A null matches nothing, so it goes to the end where it widens no range.
constexpr SortOrder kNullsLow{true, true};
constexpr SortOrder kNullsHigh{true, false};

}  // namespace

std::optional<RangeCondition> find_range_condition(const Exprs& terms, const Plan& build, const Plan& probe) {
  const ColumnSet build_ids = ids_of(build.output);
  const ColumnSet probe_ids = ids_of(probe.output);
  RangeCondition range;
  const auto consider = [&](CompareOp op, const ExprPtr& built, const ExprPtr& probed) {
    if (!reads_only(built, build_ids) || !reads_only(probed, probe_ids) || reads_only(built, {}) ||
        reads_only(probed, {}))
      return;
    if ((op == CompareOp::kLess || op == CompareOp::kLessEqual) && !range.low)
      std::tie(range.low, range.ceiling) = std::pair(built, probed);
    if ((op == CompareOp::kGreater || op == CompareOp::kGreaterEqual) && !range.high)
      std::tie(range.high, range.floor) = std::pair(built, probed);
  };
  for (const ExprPtr& term : terms) {
    const auto* compare = term->as<Compare>();
    if (compare == nullptr || !is_deterministic(term)) continue;
    consider(compare->op, compare->left, compare->right);
    consider(mirrored(compare->op), compare->right, compare->left);
  }
  return range.low || range.high ? std::optional(range) : std::nullopt;
}

RangeIndex::RangeIndex(RangeCondition condition, const Batch& build, const Attributes& columns)
    : condition_(std::move(condition)), listed_(build.rows) {
  const auto prefixes = [&](const ExprPtr& expr, SortOrder order) {
    try {
      return sort_prefixes(*Evaluator({expr}, columns).evaluate(build).columns[0], order);
    } catch (const SparkError&) {
      // The condition raises it again if it comes to that row. Until then, the bound rules nothing out.
      return std::vector(build.rows, order.nulls_first ? ~uint64_t{0} : 0);
    }
  };
  const std::vector<uint64_t> highs =
      condition_.high ? prefixes(condition_.high, kNullsLow) : std::vector(build.rows, ~uint64_t{0});
  const std::vector<uint64_t> lows = condition_.low ? prefixes(condition_.low, kNullsHigh) : highs;
  std::iota(listed_.begin(), listed_.end(), 0);
  std::ranges::stable_sort(listed_, {}, [&](RowIndex row) { return lows[row]; });
  for (const RowIndex row : listed_) {
    lows_.push_back(lows[row]);
    highest_.push_back(std::max(highs[row], highest_.empty() ? 0 : highest_.back()));
  }
}

Exprs RangeIndex::probe_exprs() const {
  return {condition_.floor ? condition_.floor : condition_.ceiling,
          condition_.ceiling ? condition_.ceiling : condition_.floor};
}

std::vector<RowRange> RangeIndex::find(Evaluator& probe_bounds, const Batch& probe) const {
  Batch bounds;
  try {
    bounds = probe_bounds.evaluate(probe);
  } catch (const SparkError&) {
    return {probe.rows, RowRange{0, static_cast<RowIndex>(listed_.size())}};
  }
  const std::vector<uint64_t> floors = sort_prefixes(*bounds.columns[0], kNullsHigh);
  const std::vector<uint64_t> ceilings = sort_prefixes(*bounds.columns[1], kNullsLow);
  std::vector<RowIndex> begins(bounds.rows);
  std::vector<RowIndex> ends(bounds.rows, static_cast<RowIndex>(lows_.size()));
  if (condition_.floor) count_before(highest_, floors, std::less(), begins.data());
  if (condition_.ceiling) count_before(lows_, ceilings, std::less_equal(), ends.data());
  std::vector<RowRange> ranges(bounds.rows);
  std::ranges::transform(begins, ends, ranges.begin(),
                         [](RowIndex begin, RowIndex end) { return RowRange{begin, std::max(begin, end)}; });
  return ranges;
}
}  // namespace skiff
