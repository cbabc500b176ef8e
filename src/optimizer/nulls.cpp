#include "optimizer/nulls.h"

#include <algorithm>

#include "functions/function.h"
#include "plan/expressions.h"

namespace skiff {
bool is_null_with(const ExprPtr& expr, const ColumnSet& nulls) {
  if (const auto* reference = expr->as<ColumnRef>()) return nulls.contains(reference->column.id);
  if (const auto* in = expr->as<InList>()) return !in->list.empty() && is_null_with(in->value, nulls);
  const bool strict = expr->is<Not>() || expr->is<GetField>() ||
                      (expr->is<Call>() && expr->as<Call>()->function->propagates_null) ||
                      (expr->is<Compare>() && expr->as<Compare>()->op != CompareOp::kNullSafeEqual);
  bool null = false;
  if (strict)
    for_each_expr(*expr, [&](const ExprPtr& operand) { null = null || is_null_with(operand, nulls); });
  return null;
}

bool rejects_nulls(const ExprPtr& condition, const ColumnSet& nulls) {
  const auto rejects = [&](const ExprPtr& term) { return rejects_nulls(term, nulls); };
  if (const auto* all = condition->as<And>()) return std::ranges::any_of(all->terms, rejects);
  if (const auto* any = condition->as<Or>()) return std::ranges::all_of(any->terms, rejects);
  const auto* negation = condition->as<Not>();
  const auto* null_test = negation != nullptr ? negation->child->as<IsNull>() : nullptr;
  return is_null_with(null_test != nullptr ? null_test->child : condition, nulls);
}
}  // namespace skiff
