#pragma once
#include "plan/unresolved_expressions.h"

// Shorthand for code that spells one operation as a query of others.
namespace skiff {
inline ExprPtr call_of(std::string name, Exprs arguments) {
  return make_expr(UnresolvedCall{std::move(name), std::move(arguments)});
}
inline ExprPtr column_named(const std::string& name) { return make_expr(UnresolvedName{{name}}); }
inline ExprPtr cast_to(const Type& type, ExprPtr value) {
  return make_expr(UnresolvedCast{std::move(value), type});
}
inline ExprPtr named(const std::string& name, ExprPtr value) {
  return make_expr(UnresolvedAlias{std::move(value), {name}});
}
}  // namespace skiff
