#include "optimizer/passes.h"
#include "plan/python.h"
#include "plan/recursion.h"

namespace skiff {
namespace {
/// Tells the sorts and recursions whose rows come out of the plan that only the first `wanted` are.
PlanPtr told_wanted(const PlanPtr& plan, int64_t wanted) {
  if (const auto* sort = plan->as<Sort>(); sort != nullptr && sort->global)
    return make_plan(Sort{sort->input, sort->keys, true, std::min(wanted, sort->limit.value_or(wanted))});
  if (const auto* recursion = plan->as<Recursion>()) {
    Recursion bounded = *recursion;
    bounded.limit = wanted;
    return make_plan(std::move(bounded));
  }
  if (!plan->is<Union>() && !plan->is<Project>()) return plan;
  return map_plans(plan, [&](const PlanPtr& input) { return told_wanted(input, wanted); });
}

/// Below projections, which then compute only the rows that stay.
PlanPtr push_limit(Limit limit) {
  if (const auto* project = limit.input->as<Project>();
      project != nullptr && is_deterministic_node(*limit.input)) {
    return make_plan(Project{push_limit({project->input, limit.count, limit.offset}), project->columns});
  }
  if (const auto* python = limit.input->as<PythonColumns>(); python && !reads_frames(*python))
    return make_plan(PythonColumns{push_limit({python->input, limit.count, limit.offset}), python->calls});
  int64_t wanted = 0;
  if (limit.count && !__builtin_add_overflow(*limit.count, limit.offset, &wanted))
    limit.input = told_wanted(limit.input, wanted);
  return make_plan(std::move(limit));
}
}  // namespace

PlanPtr push_down_limits(const PlanPtr& plan) {
  return transform_up(
      plan, [](const PlanPtr& node) { return node->is<Limit>() ? push_limit(*node->as<Limit>()) : node; });
}
}  // namespace skiff
