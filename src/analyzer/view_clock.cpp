#include "analyzer/view_clock.h"

#include <algorithm>

#include "plan/calls.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"

namespace skiff {
bool reads_clock(const Call& call) {
  constexpr std::string_view kNames[] = {"current_timestamp", "localtimestamp", "current_date",
                                         "unix_timestamp"};
  if (call.function->name == "current_time") return true;
  return call.arguments.empty() && std::ranges::contains(kNames, call.function->name);
}

PlanPtr with_current_clock(const PlanPtr& view, const SqlSettings& settings) {
  const auto rebind = [&](const ExprPtr& expr) {
    const auto* call = expr->as<Call>();
    return call != nullptr && reads_clock(*call)
               ? make_scalar_call(call->function->name, call->arguments, settings)
               : expr;
  };
  return transform_all(view, [&](const PlanPtr& node) {
    return map_exprs(node, [&](const ExprPtr& expr) { return transform_up(expr, rebind); });
  });
}
}  // namespace skiff
