#include "optimizer/two_phases.h"

#include "functions/aggregate/phases.h"

namespace skiff {
bool has_two_phases(const AggregateCall& call) { return !call.distinct && !call.function->order_sensitive; }

NamedExpr partial_call(const ExprPtr& call) {
  AggregateCall partial = *call->as<AggregateCall>();
  partial.function = std::make_shared<const AggregateFunction>(partial_phase(*partial.function));
  const Type state = partial.function->type;
  return name_expr("state", make_expr(std::move(partial), state, false));
}

ExprPtr final_call(const ExprPtr& call, const Attribute& states) {
  const auto function =
      std::make_shared<const AggregateFunction>(final_phase(*call->as<AggregateCall>()->function));
  return make_expr(AggregateCall{function, {make_column(states)}}, call->type, call->nullable);
}
}  // namespace skiff
