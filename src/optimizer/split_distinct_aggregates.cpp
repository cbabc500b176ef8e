#include <algorithm>

#include "optimizer/passes.h"

namespace skiff {
namespace {
/// Where all aggregates are DISTINCT over the same arguments, a first aggregation by those makes them so,
/// which runs in parallel and spills however few groups there are.
PlanPtr split(const PlanPtr& plan) {
  const auto* aggregate = plan->as<Aggregate>();
  if (aggregate == nullptr || aggregate->aggregates.empty()) return plan;
  const Exprs& arguments = aggregate->aggregates[0].expr->as<AggregateCall>()->arguments;
  for (const NamedExpr& named : aggregate->aggregates) {
    const AggregateCall& call = *named.expr->as<AggregateCall>();
    const auto same = [](const ExprPtr& left, const ExprPtr& right) { return equal(left, right); };
    if (!call.distinct || call.filter || arguments.empty() ||
        !std::ranges::equal(call.arguments, arguments, same))
      return plan;
  }

  Aggregate inner{aggregate->input, {}, {}};
  const auto add_key = [&](const ExprPtr& expr) {
    return make_column(inner.keys.emplace_back(name_expr("key", expr)).column);
  };
  Aggregate outer = *aggregate;
  for (NamedExpr& key : outer.keys) key.expr = add_key(key.expr);
  Exprs distinct_arguments;
  for (const ExprPtr& argument : arguments) distinct_arguments.push_back(add_key(argument));
  for (NamedExpr& named : outer.aggregates) {
    named.expr = make_expr(AggregateCall{named.expr->as<AggregateCall>()->function, distinct_arguments},
                           named.expr->type, named.expr->nullable);
  }
  outer.input = make_plan(std::move(inner));
  return make_plan(std::move(outer));
}
}  // namespace

PlanPtr split_distinct_aggregates(const PlanPtr& plan) {
  return transform_up(plan, [](const PlanPtr& node) { return split(node); });
}
}  // namespace skiff
