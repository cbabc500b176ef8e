#include "optimizer/passes.h"

namespace skiff {
namespace {
/// Below projections, which then compute only the rows that stay; and a sort there learns how many are
/// wanted.
PlanPtr push_limit(Limit limit) {
  if (const auto* project = limit.input->as<Project>();
      project != nullptr && is_deterministic_node(*limit.input)) {
    return make_plan(Project{push_limit({project->input, limit.count, limit.offset}), project->columns});
  }
  int64_t wanted = 0;
  const auto* sort = limit.input->as<Sort>();
  if (sort != nullptr && sort->global && limit.count &&
      !__builtin_add_overflow(*limit.count, limit.offset, &wanted)) {
    limit.input = make_plan(Sort{sort->input, sort->keys, true, wanted});
  }
  return make_plan(std::move(limit));
}
}  // namespace

PlanPtr push_down_limits(const PlanPtr& plan) {
  return transform_up(
      plan, [](const PlanPtr& node) { return node->is<Limit>() ? push_limit(*node->as<Limit>()) : node; });
}
}  // namespace skiff
