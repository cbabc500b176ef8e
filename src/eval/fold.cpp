#include "eval/fold.h"

#include "eval/evaluator.h"
#include "plan/expressions.h"
#include "plan/python.h"
#include "plan/rewrite.h"
#include "vector/builder.h"

namespace skiff {
bool is_foldable(const ExprPtr& expr) {
  if (expr->is<Literal>()) return true;
  const auto needs_plan = [](const Expr& node) {
    return node.is<AggregateCall>() || node.is<WindowCall>() || node.is<Subquery>() || node.is<PythonCall>();
  };
  return !expr->is<Lambda>() && !expr->is<ColumnRef>() && !any_expr(expr, needs_plan) &&
         is_deterministic(expr) && free_columns(expr).empty();
}

Value evaluate_constant(const ExprPtr& expr) {
  if (const auto* literal = expr->as<Literal>()) return literal->value;
  return value_at(*Evaluator({expr}, {}).evaluate({{}, 1}).columns[0], 0);
}
}  // namespace skiff
