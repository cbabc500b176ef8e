#include "optimizer/optimizer.h"

#include <algorithm>

#include "optimizer/estimates.h"

namespace skiff {
PlanPtr optimize(const PlanPtr& plan, const SqlSettings& settings, const OptimizerOptions& options) {
  PlanPtr result = extract_python(remove_subqueries(plan, settings));
  // These two also spare the errors of values that the result does not need, as Spark's optimizer does.
  if (!options.enabled) {
    result = push_down_limits(prune_columns(result));
    options.before_estimates(result);
    return result;
  }
  result = simplify_expressions(result, settings);
  result = drop_unobserved(result, options.partitions_observed);
  result = push_down_filters(result);
  result = merge_projections(prune_columns(result));
  result = simplify_expressions(result, settings);
  result = push_down_limits(result);
  result = split_distinct_aggregates(result);
  result = aggregate_before_expanding(result);
  result = share_subplans(result);
  options.before_estimates(result);
  Estimator estimator;
  result = merge_projections(order_joins(result, estimator));
  result = aggregate_before_joining(result, estimator);
  return prune_fields(narrow_sql_tables(merge_projections(prune_columns(result))));
}

PlanPtr filtered(PlanPtr input, const Exprs& conditions) {
  return conditions.empty() ? input : make_plan(Filter{std::move(input), make_and(conditions)});
}

PlanPtr with_output(PlanPtr plan, const Attributes& columns) {
  if (std::ranges::equal(plan->output, columns, {}, &Attribute::id, &Attribute::id)) return plan;
  return make_plan(Project{std::move(plan), pass_columns(columns)});
}

Substitutions definitions_of(const NamedExprs& columns) {
  Substitutions definitions;
  for (const NamedExpr& named : columns) definitions.emplace(named.column.id, named.expr);
  return definitions;
}

bool is_deterministic_node(const Plan& plan) {
  bool deterministic = true;
  for_each_expr(plan, [&](const ExprPtr& expr) { deterministic = deterministic && is_deterministic(expr); });
  return deterministic;
}

bool contains(const Exprs& exprs, const ExprPtr& expr) {
  return std::ranges::any_of(exprs, [&](const ExprPtr& other) { return equal(other, expr); });
}
}  // namespace skiff
