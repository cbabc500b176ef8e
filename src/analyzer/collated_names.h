#pragma once
#include "errors/function_ref.h"
#include "plan/unresolved_expressions.h"

namespace skiff {
/// The call with each string literal in the collation that it took from the other arguments, which a
/// column's name shows.
UnresolvedCall with_collated_literals(UnresolvedCall call, FunctionRef<Type(const ExprPtr&)> type_of);
}  // namespace skiff
