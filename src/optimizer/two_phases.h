#pragma once
#include "plan/expressions.h"
#include "plan/plans.h"

// An AggregateCall as a partial and a final one, for the rules that put operators between the two.
namespace skiff {
bool has_two_phases(const AggregateCall& call);
/// Defines a column of states.
NamedExpr partial_call(const ExprPtr& call);
ExprPtr final_call(const ExprPtr& call, const Attribute& states);
}  // namespace skiff
