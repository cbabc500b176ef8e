#include "optimizer/estimates.h"

#include <algorithm>
#include <limits>

#include "optimizer/sampling.h"
#include "plan/join_keys.h"
#include "plan/table.h"

namespace skiff {
namespace {
constexpr double kNotAKey = std::numeric_limits<double>::infinity();
constexpr double kGuessedShare = 0.3;
/// People compare a computed value, such as a total, with a constant to pick out the few extreme ones.
constexpr double kGuessedThresholdShare = 0.05;
constexpr double kGuessedListSize = 4;

double number_of(const Value& value) {
  return value.type().is_floating() ? value.real() : static_cast<double>(value.integer());
}

bool has_range(const ColumnEstimate& column) {
  return !column.min.is_null() && !column.max.is_null() && column.min.type().physical() < Physical::kString &&
         number_of(column.max) > number_of(column.min);
}

/// The comparison, if it is of a column with a known range and a literal, and by order.
const Compare* as_range_test(const ExprPtr& term, const Estimate& input) {
  const auto* compare = term->as<Compare>();
  const bool fits = compare != nullptr && compare->op >= CompareOp::kLess &&
                    compare->op <= CompareOp::kGreaterEqual && compare->left->is<ColumnRef>() &&
                    compare->right->is<Literal>() && has_range(input.of(compare->left));
  return fits ? compare : nullptr;
}

/// Bounds on one column narrow one interval, rather than count as independent.
double conjunction_selectivity(const Exprs& terms, const Estimate& input) {
  std::unordered_map<ColumnId, std::pair<double, double>> intervals;
  double share = 1;
  for (const ExprPtr& term : terms) {
    const Compare* test = as_range_test(term, input);
    if (test == nullptr) {
      share *= selectivity(term, input);
      continue;
    }
    const ColumnEstimate column = input.of(test->left);
    const double place = (number_of(test->right->as<Literal>()->value) - number_of(column.min)) /
                         (number_of(column.max) - number_of(column.min));
    auto& [low, high] = intervals.try_emplace(test->left->as<ColumnRef>()->column.id, 0, 1).first->second;
    const double one_value =
        test->op == CompareOp::kLessEqual || test->op == CompareOp::kGreaterEqual ? 1 / column.distinct : 0;
    if (test->op <= CompareOp::kLessEqual) {
      high = std::min(high, place + one_value);
    } else {
      low = std::max(low, place - one_value);
    }
  }
  for (const auto& [id, interval] : intervals) share *= std::max(interval.second - interval.first, 1e-4);
  return share;
}

Estimate of_scan(const Scan& scan) {
  Estimate estimate;
  estimate.rows = estimate.largest_table_rows = std::max(scan.table->row_count(), 1.0);
  for (size_t i = 0; i < scan.columns.size(); ++i) {
    const ColumnStatistics statistics = scan.table->statistics(scan.ordinals[i]);
    const double distinct = std::clamp(statistics.distinct.value_or(estimate.rows), 1.0, estimate.rows);
    const bool is_key = statistics.distinct && distinct >= estimate.rows * 0.95;
    estimate.columns[scan.columns[i].id] = {distinct, is_key ? distinct : kNotAKey, statistics.min,
                                            statistics.max};
  }
  return estimate;
}

Estimate of_columns(const NamedExprs& columns, const Estimate& input) {
  Estimate estimate{input.rows, input.largest_table_rows};
  for (const NamedExpr& named : columns) estimate.columns[named.column.id] = input.of(named.expr);
  return estimate;
}
}  // namespace

ColumnEstimate Estimate::of(const ExprPtr& expr) const {
  const Attributes read = free_columns(expr);
  if (read.empty()) return {1, kNotAKey};
  const auto known = columns.find(read[0].id);
  if (read.size() > 1 || known == columns.end()) return {rows, kNotAKey};
  return expr->is<ColumnRef>() ? known->second
                               : ColumnEstimate{known->second.distinct, known->second.key_rows};
}

void Estimate::set_rows(double count) {
  rows = std::clamp(count, 1.0, 1e30);
  for (auto& [id, column] : columns) column.distinct = std::min(column.distinct, rows);
}

double key_selectivity(std::span<const std::pair<double, double>> distinct, double left_table_rows,
                       double right_table_rows) {
  double product = 1;
  double largest = 1;
  for (const auto& [left, right] : distinct) {
    product *= std::max(left, right);
    largest = std::max({largest, left, right});
  }
  return 1 / std::min(product, std::max(largest, std::min(left_table_rows, right_table_rows)));
}

double selectivity(const ExprPtr& condition, const Estimate& input) {
  if (condition->is<And>() || as_range_test(condition, input) != nullptr)
    return conjunction_selectivity(conjuncts(condition), input);
  if (const auto* any = condition->as<Or>()) {
    double dropped = 1;
    for (const ExprPtr& term : any->terms) dropped *= 1 - selectivity(term, input);
    return 1 - dropped;
  }
  if (const auto* negation = condition->as<Not>())
    return std::max(1 - selectivity(negation->child, input), kGuessedThresholdShare);
  if (const auto* in = condition->as<InList>())
    return std::min(static_cast<double>(in->list.size()) / input.of(in->value).distinct, 1.0);
  if (condition->is<IsNull>()) return kGuessedThresholdShare;
  const auto* compare = condition->as<Compare>();
  if (compare == nullptr) return kGuessedShare;
  const double equal_share =
      1 / std::max(input.of(compare->left).distinct, input.of(compare->right).distinct);
  if (compare->op == CompareOp::kNotEqual) return std::max(1 - equal_share, kGuessedShare);
  if (compare->op == CompareOp::kEqual || compare->op == CompareOp::kNullSafeEqual) return equal_share;
  return compare->right->is<Literal>() ? kGuessedThresholdShare : kGuessedShare;
}

const Estimate& Estimator::of(const PlanPtr& plan) {
  if (const auto found = known_.find(plan); found != known_.end()) return found->second;
  return known_.emplace(plan, compute(plan)).first->second;
}

Estimate Estimator::compute(const PlanPtr& plan) {
  if (const auto* scan = plan->as<Scan>()) return of_scan(*scan);
  if (const auto* filter = plan->as<Filter>()) return of_filter(*filter);
  if (const auto* join = plan->as<Join>()) return of_join(*join);
  if (const auto* project = plan->as<Project>()) return of_columns(project->columns, of(project->input));
  if (const auto* aggregate = plan->as<Aggregate>()) {
    Estimate estimate = of_columns(aggregate->keys, of(aggregate->input));
    double groups = 1;
    for (const auto& [id, key] : estimate.columns) groups = std::min(groups * key.distinct, estimate.rows);
    estimate.set_rows(groups);
    return estimate;
  }
  Estimate estimate;
  double rows = 0;
  for_each_plan(*plan, [&](const PlanPtr& input) {
    estimate = of(input);
    rows += estimate.rows;
  });
  if (const auto* limit = plan->as<Limit>(); limit != nullptr && limit->count)
    rows = std::min(rows, static_cast<double>(*limit->count));
  if (const auto* expand = plan->as<Expand>()) rows *= static_cast<double>(expand->projections.size());
  if (plan->is<Explode>()) rows *= kGuessedListSize;
  if (const auto* all = plan->as<Union>()) {
    NamedExprs last;
    for (size_t i = 0; i < all->columns.size(); ++i)
      last.push_back({all->columns[i], make_column(all->inputs.back()->output[i])});
    estimate = of_columns(last, estimate);
  }
  estimate.set_rows(rows);
  return estimate;
}

// A sample says more than statistics do, except of a range: the rows sampled may all lie in one place of it.
Estimate Estimator::of_filter(const Filter& filter) {
  Estimate estimate = of(filter.input);
  const auto* scan = filter.input->as<Scan>();
  Exprs sampled;
  Exprs reckoned;
  for (const ExprPtr& term : conjuncts(filter.condition)) {
    const auto* compare = term->as<Compare>();
    const bool by_range = compare != nullptr && compare->right->is<Literal>() &&
                          has_range(estimate.of(compare->left)) && estimate.rows > kWholeSampleRows;
    (scan != nullptr && !by_range && is_deterministic(term) ? sampled : reckoned).push_back(term);
  }
  const std::optional<double> measured = sampled.empty() ? 1 : sample_selectivity(*scan, make_and(sampled));
  estimate.set_rows(estimate.rows * conjunction_selectivity(reckoned, estimate) *
                    (measured ? *measured : conjunction_selectivity(sampled, estimate)));
  return estimate;
}

Estimate Estimator::of_join(const Join& join) {
  const Estimate& left = of(join.left);
  const Estimate& right = of(join.right);
  Estimate estimate = left;
  estimate.columns.insert(right.columns.begin(), right.columns.end());
  estimate.largest_table_rows = std::max(left.largest_table_rows, right.largest_table_rows);

  const JoinKeys split = split_join_keys(join.condition, *join.left, *join.right);
  std::vector<std::pair<double, double>> distinct;
  double matched_share = 1;
  for (const JoinKey& key : split.keys) {
    const ColumnEstimate mine = left.of(key.left);
    const ColumnEstimate theirs = right.of(key.right);
    const auto [left_values, right_values] = distinct.emplace_back(std::min(mine.distinct, theirs.key_rows),
                                                                   std::min(theirs.distinct, mine.key_rows));
    matched_share = std::min(matched_share, right_values / left_values);
    for (const ExprPtr& side : {key.left, key.right}) {
      if (join.kind != JoinKind::kInner && join.kind != JoinKind::kSemi) break;
      const auto found = side->is<ColumnRef>() ? estimate.columns.find(side->as<ColumnRef>()->column.id)
                                               : estimate.columns.end();
      if (found != estimate.columns.end()) found->second.distinct = std::min(left_values, right_values);
    }
  }
  const double residual_share = conjunction_selectivity(split.residual, estimate);
  double rows = left.rows * right.rows *
                key_selectivity(distinct, left.largest_table_rows, right.largest_table_rows) * residual_share;
  if (keeps_unmatched(join.kind, Side::kLeft)) rows = std::max(rows, left.rows);
  if (keeps_unmatched(join.kind, Side::kRight)) rows = std::max(rows, right.rows);
  if (join.kind == JoinKind::kSemi) rows = left.rows * matched_share * residual_share;
  if (join.kind == JoinKind::kAnti)
    rows = left.rows * (join.membership ? 1 : std::max(1 - matched_share, kGuessedShare));
  if (join.kind == JoinKind::kMark || join.kind == JoinKind::kSingle) rows = left.rows;
  estimate.set_rows(rows);
  return estimate;
}
}  // namespace skiff
