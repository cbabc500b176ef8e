#include "analyzer/view_clock.h"

#include <algorithm>

#include "plan/calls.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"

namespace skiff {
namespace {
bool reads_clock(const Call& call) {
  constexpr std::string_view kNames[] = {"current_timestamp", "localtimestamp", "current_date",
                                         "unix_timestamp"};
  return call.arguments.empty() && std::ranges::contains(kNames, call.function->name);
}
}  // namespace

PlanPtr with_current_clock(const PlanPtr& view, const SqlSettings& settings) {
  const auto rebind = [&](const ExprPtr& expr) {
    if (const auto* call = expr->as<Call>(); call != nullptr && reads_clock(*call))
      return make_scalar_call(call->function->name, {}, settings);
    return map_plans(expr, [&](const PlanPtr& subquery) { return with_current_clock(subquery, settings); });
  };
  return transform_up(view, [&](const PlanPtr& node) {
    return map_exprs(node, [&](const ExprPtr& expr) { return transform_up(expr, rebind); });
  });
}
}  // namespace skiff
