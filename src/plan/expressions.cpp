#include "plan/expressions.h"

#include <algorithm>

#include "functions/function.h"
#include "plan/node_ops.h"

namespace skiff {
SKIFF_EXPR(Literal);
SKIFF_EXPR(ColumnRef);
SKIFF_EXPR(Call);
SKIFF_EXPR(Compare);
SKIFF_EXPR(And);
SKIFF_EXPR(Or);
SKIFF_EXPR(Not);
SKIFF_EXPR(IsNull);
SKIFF_EXPR(InList);
SKIFF_EXPR(Case);
SKIFF_EXPR(Coalesce);
SKIFF_EXPR(GetField);
SKIFF_EXPR(Lambda);
SKIFF_EXPR(AggregateCall);
SKIFF_EXPR(WindowCall);
SKIFF_EXPR(Subquery);

namespace {
bool is_nullable(const ExprPtr& expr) { return expr->nullable; }

template <class Junction>
ExprPtr make_junction(const Exprs& terms, bool when_empty) {
  Exprs flat;
  for (const ExprPtr& term : terms) {
    if (!term) continue;
    if (const auto* nested = term->as<Junction>()) {
      flat.insert(flat.end(), nested->terms.begin(), nested->terms.end());
    } else {
      flat.push_back(term);
    }
  }
  if (flat.empty()) return make_literal(Value::of_boolean(when_empty));
  if (flat.size() == 1) return flat[0];
  const bool nullable = std::ranges::any_of(flat, is_nullable);
  return make_expr(Junction{std::move(flat)}, TypeId::kBoolean, nullable);
}
}  // namespace

ExprPtr make_literal(Value value) {
  Type type = value.type();
  const bool nullable = value.is_null();
  return make_expr(Literal{std::move(value)}, std::move(type), nullable);
}

ExprPtr make_column(const Attribute& column) {
  return make_expr(ColumnRef{column}, column.type, column.nullable);
}

Exprs make_columns(const Attributes& columns) {
  Exprs references;
  for (const Attribute& column : columns) references.push_back(make_column(column));
  return references;
}

ExprPtr make_call(ScalarFunctionPtr function, Exprs arguments, OriginPtr origin) {
  Type type = function->type;
  const bool nullable = function->nullable;
  return make_expr(Call{std::move(function), std::move(arguments)}, std::move(type), nullable,
                   std::move(origin));
}

ExprPtr make_compare(CompareOp op, ExprPtr left, ExprPtr right) {
  const bool nullable = op != CompareOp::kNullSafeEqual && (left->nullable || right->nullable);
  return make_expr(Compare{op, std::move(left), std::move(right)}, TypeId::kBoolean, nullable);
}

ExprPtr make_and(const Exprs& terms) { return make_junction<And>(terms, true); }
ExprPtr make_or(const Exprs& terms) { return make_junction<Or>(terms, false); }

ExprPtr make_not(ExprPtr child) {
  const bool nullable = child->nullable;
  return make_expr(Not{std::move(child)}, TypeId::kBoolean, nullable);
}

ExprPtr make_is_null(ExprPtr child) { return make_expr(IsNull{std::move(child)}, TypeId::kBoolean, false); }

ExprPtr make_in_list(ExprPtr value, Exprs list) {
  const bool nullable = value->nullable || std::ranges::any_of(list, is_nullable);
  return make_expr(InList{std::move(value), std::move(list)}, TypeId::kBoolean, nullable);
}

ExprPtr make_case(Exprs conditions, Exprs results, Type type) {
  const bool nullable = std::ranges::any_of(results, is_nullable);
  return make_expr(Case{std::move(conditions), std::move(results)}, std::move(type), nullable);
}

ExprPtr make_coalesce(Exprs choices, Type type) {
  const bool nullable = std::ranges::all_of(choices, is_nullable);
  return make_expr(Coalesce{std::move(choices)}, std::move(type), nullable);
}

ExprPtr make_get_field(ExprPtr child, size_t index) {
  const Field field = child->type.fields()[index];
  const bool nullable = child->nullable || field.nullable;
  return make_expr(GetField{std::move(child), index}, field.type, nullable);
}

Exprs conjuncts(const ExprPtr& condition) {
  if (!condition) return {};
  if (const auto* literal = condition->as<Literal>(); literal != nullptr && literal->value.is_true())
    return {};
  const auto* junction = condition->as<And>();
  if (junction == nullptr) return {condition};
  Exprs terms;
  for (const ExprPtr& term : junction->terms) {
    const Exprs nested = conjuncts(term);
    terms.insert(terms.end(), nested.begin(), nested.end());
  }
  return terms;
}

CompareOp mirrored(CompareOp op) {
  switch (op) {
    case CompareOp::kLess:
      return CompareOp::kGreater;
    case CompareOp::kLessEqual:
      return CompareOp::kGreaterEqual;
    case CompareOp::kGreater:
      return CompareOp::kLess;
    case CompareOp::kGreaterEqual:
      return CompareOp::kLessEqual;
    default:
      return op;
  }
}
}  // namespace skiff
