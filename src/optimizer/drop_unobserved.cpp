#include <algorithm>

#include "functions/function.h"
#include "optimizer/passes.h"
#include "plan/python.h"

namespace skiff {
namespace {
struct Observed {
  bool order;
  bool partitions;
};

/// What the node sees of its inputs, or passes on to those who see `above`.
Observed observed_below(const Plan& plan, Observed above) {
  if (!is_deterministic_node(plan) || plan.is<PythonColumns>() || plan.is<PythonRows>()) return {true, true};
  if (const auto* aggregate = plan.as<Aggregate>()) {
    // The last digits of a sum of doubles depend on the order too.
    const auto sees_order = [](const NamedExpr& named) {
      return named.expr->as<AggregateCall>()->function->order_sensitive || named.expr->type.is_floating();
    };
    return {std::ranges::any_of(aggregate->aggregates, sees_order), false};
  }
  if (const auto* sort = plan.as<Sort>()) return {false, !sort->global};
  if (const auto* repartition = plan.as<Repartition>())
    return {above.order, repartition->partitioning == Partitioning::kCoalesce};
  if (plan.is<Join>()) return {false, above.partitions};
  if (plan.is<Limit>() || plan.is<Tail>() || plan.is<Window>()) return {true, false};
  return above;
}

PlanPtr drop(const PlanPtr& plan, Observed observed) {
  if (const auto* sort = plan->as<Sort>(); sort != nullptr && !observed.order)
    return drop(sort->input, observed);
  if (const auto* repartition = plan->as<Repartition>(); repartition != nullptr && !observed.partitions)
    return drop(repartition->input, observed);
  const Observed below = observed_below(*plan, observed);
  return map_plans(plan, [&](const PlanPtr& input) { return drop(input, below); });
}
}  // namespace

PlanPtr drop_unobserved(const PlanPtr& plan, bool partitions_observed) {
  return drop(plan, {true, partitions_observed});
}
}  // namespace skiff
