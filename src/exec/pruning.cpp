#include "exec/pruning.h"

#include <algorithm>

#include "plan/expressions.h"

namespace skiff {
namespace {
bool may_compare(CompareOp op, const Expr& column, const Expr& other, const ColumnStatistics& statistics) {
  const auto* literal = other.as<Literal>();
  if (!column.is<ColumnRef>() || literal == nullptr || literal->value.is_null()) return true;
  if (!statistics.may_have_values) return false;
  // Where a bound is unknown, the values may reach past the literal on that side.
  const int least = statistics.min.is_null() ? -1 : compare_values(statistics.min, literal->value);
  const int greatest = statistics.max.is_null() ? 1 : compare_values(statistics.max, literal->value);
  switch (op) {
    case CompareOp::kNotEqual:
      return least != 0 || greatest != 0;
    case CompareOp::kLess:
      return least < 0;
    case CompareOp::kLessEqual:
      return least <= 0;
    case CompareOp::kGreater:
      return greatest > 0;
    case CompareOp::kGreaterEqual:
      return greatest >= 0;
    default:
      return least <= 0 && greatest >= 0;
  }
}

bool tests_column_for_null(const Expr& expr) {
  return expr.is<IsNull>() && expr.as<IsNull>()->child->is<ColumnRef>();
}
}  // namespace

bool may_be_true(const Expr& condition, const ColumnStatistics& statistics) {
  const auto term_may_be_true = [&](const ExprPtr& term) { return may_be_true(*term, statistics); };
  if (const auto* all = condition.as<And>()) return std::ranges::all_of(all->terms, term_may_be_true);
  if (const auto* any = condition.as<Or>()) return std::ranges::any_of(any->terms, term_may_be_true);
  if (const auto* compare = condition.as<Compare>()) {
    return may_compare(compare->op, *compare->left, *compare->right, statistics) &&
           may_compare(mirrored(compare->op), *compare->right, *compare->left, statistics);
  }
  if (const auto* in = condition.as<InList>()) {
    return std::ranges::any_of(in->list, [&](const ExprPtr& item) {
      return may_compare(CompareOp::kEqual, *in->value, *item, statistics);
    });
  }
  if (tests_column_for_null(condition)) return statistics.may_have_nulls;
  const auto* negation = condition.as<Not>();
  return negation == nullptr || !tests_column_for_null(*negation->child) || statistics.may_have_values;
}

std::optional<std::vector<Value>> sought_values(const Expr& condition) {
  if (const auto* all = condition.as<And>()) {
    for (const ExprPtr& term : all->terms) {
      if (auto values = sought_values(*term)) return values;
    }
  }
  Exprs operands;
  if (const auto* in = condition.as<InList>(); in && in->value->is<ColumnRef>()) operands = in->list;
  if (const auto* compare = condition.as<Compare>(); compare && compare->op == CompareOp::kEqual) {
    if (compare->left->is<ColumnRef>()) operands = {compare->right};
    if (compare->right->is<ColumnRef>()) operands = {compare->left};
  }
  std::vector<Value> values;
  for (const ExprPtr& operand : operands) {
    const auto* literal = operand->as<Literal>();
    if (!literal) return std::nullopt;
    if (!literal->value.is_null()) values.push_back(literal->value);
  }
  return operands.empty() ? std::nullopt : std::optional(values);
}
}  // namespace skiff
