#include <algorithm>

#include "optimizer/estimates.h"
#include "optimizer/nulls.h"
#include "optimizer/two_phases.h"
#include "plan/join_keys.h"
#include "types/collation.h"

namespace skiff {
namespace {
constexpr double kFewestRows = 100'000;
constexpr double kLeastReduction = 4;

/// The rows that an outer join pads with nulls get a null state, which is right if the call would skip them.
bool skips_padding(const AggregateCall& call, const ColumnSet& padded) {
  return !call.arguments.empty() && std::ranges::all_of(call.arguments, [&](const ExprPtr& argument) {
    return is_null_with(argument, padded);
  });
}

/// Aggregates one side by all that the join and the keys read of it, if the aggregates read that side alone.
/// Each state then meets the same rows of the other side as each of its own rows would have.
PlanPtr aggregate_side(Aggregate merging, const PlanPtr& join_plan, Side side, Estimator& estimator) {
  Join join = *join_plan->as<Join>();
  PlanPtr& input = side == Side::kLeft ? join.left : join.right;
  const ColumnSet own = ids_of(input->output);
  Aggregate early{input, {}, {}};
  Exprs readers{join.condition};
  for (const NamedExpr& key : merging.keys) readers.push_back(key.expr);
  for (const Attribute& column : free_columns(make_and(readers))) {
    if (own.contains(column.id) && contains_collated(column.type))
      return nullptr;  // Equal values can differ.
    if (own.contains(column.id)) early.keys.push_back({column, make_column(column)});
  }
  for (NamedExpr& named : merging.aggregates) {
    const AggregateCall& call = *named.expr->as<AggregateCall>();
    const bool padded = keeps_unmatched(join.kind, other_side(side));
    // The early aggregate also sees the rows that the join drops.
    if (!has_two_phases(call) || !reads_only(named.expr, own) || can_raise(named.expr) ||
        (padded && !skips_padding(call, own)))
      return nullptr;
    early.aggregates.push_back(partial_call(named.expr));
    named.expr = final_call(named.expr, early.aggregates.back().column);
  }
  if (early.keys.empty()) return nullptr;

  const double rows = estimator.of(input).rows;
  input = make_plan(std::move(early));
  const double groups = estimator.of(input).rows;
  if (rows < kFewestRows || groups * kLeastReduction > rows || estimator.of(join_plan).rows * 2 < rows)
    return nullptr;
  if (join.build != side) join.probe_rows = groups;
  merging.input = make_plan(std::move(join));
  return make_plan(std::move(merging));
}

PlanPtr aggregate_early(const PlanPtr& plan, Estimator& estimator) {
  if (!plan->is<Aggregate>()) return plan;
  PlanPtr node = plan;
  PlanPtr input = plan->as<Aggregate>()->input;
  if (const auto* project = input->as<Project>(); project != nullptr && project->input->is<Join>()) {
    node = map_exprs(plan, [definitions = definitions_of(project->columns)](const ExprPtr& expr) {
      return substitute(expr, definitions);
    });
    input = project->input;
  }
  const auto* join = input->as<Join>();
  if (join == nullptr || is_existence(join->kind) || join->kind == JoinKind::kSingle ||
      !is_deterministic_node(*node) || !is_deterministic_node(*input))
    return plan;
  for (const Side side : {Side::kLeft, Side::kRight}) {
    if (PlanPtr better = aggregate_side(*node->as<Aggregate>(), input, side, estimator)) return better;
  }
  return plan;
}
}  // namespace

PlanPtr aggregate_before_joining(const PlanPtr& plan, Estimator& estimator) {
  return transform_up(plan, [&](const PlanPtr& node) { return aggregate_early(node, estimator); });
}
}  // namespace skiff
