#include <algorithm>

#include "errors/spark_error.h"
#include "eval/fold.h"
#include "functions/function.h"
#include "optimizer/passes.h"
#include "plan/calls.h"
#include "plan/join_keys.h"

namespace skiff {
namespace {
const Value* literal_value(const ExprPtr& expr) {
  return expr->is<Literal>() ? &expr->as<Literal>()->value : nullptr;
}

bool is_boolean(const ExprPtr& expr, bool wanted) {
  const Value* value = literal_value(expr);
  return value != nullptr && !value->is_null() && value->is_true() == wanted;
}

/// A constant that raises stays as it is, to raise only if a row needs it.
ExprPtr fold_constant(const ExprPtr& expr) {
  bool constant_operands = !expr->is<Literal>();
  for_each_expr(*expr, [&](const ExprPtr& child) {
    constant_operands = constant_operands && (child->is<Literal>() || child->is<Lambda>());
  });
  if (!constant_operands || !is_foldable(expr)) return expr;
  try {
    return make_literal(evaluate_constant(expr));
  } catch (const SparkError&) {
    return expr;
  }
}

/// The terms that matter, or just the one that decides.
Exprs live_terms(const Exprs& terms, bool deciding_value) {
  Exprs live;
  for (const ExprPtr& term : terms) {
    if (is_boolean(term, deciding_value)) return {term};
    if (!is_boolean(term, !deciding_value)) live.push_back(term);
  }
  return live;
}

/// (a AND b) OR (a AND c) => a AND (b OR c), so that `a` can be pushed down or become a join key.
ExprPtr factor_or(const Exprs& terms) {
  std::vector<Exprs> branches;
  for (const ExprPtr& term : terms) branches.push_back(conjuncts(term));
  Exprs common;
  for (const ExprPtr& candidate : branches.size() < 2 ? Exprs{} : branches[0]) {
    const auto has_it = [&](const Exprs& branch) { return contains(branch, candidate); };
    if (is_deterministic(candidate) && !can_raise(candidate) && std::ranges::all_of(branches, has_it))
      common.push_back(candidate);
  }
  if (common.empty()) return make_or(terms);
  Exprs rest;
  for (Exprs& branch : branches) {
    std::erase_if(branch, [&](const ExprPtr& term) { return contains(common, term); });
    if (branch.empty()) return make_and(common);
    rest.push_back(make_and(branch));
  }
  common.push_back(make_or(rest));
  return make_and(common);
}

ExprPtr negated(const ExprPtr& expr) {
  using enum CompareOp;
  if (const auto* negation = expr->as<Not>()) return negation->child;
  if (const auto* compare = expr->as<Compare>(); compare != nullptr && compare->op != kNullSafeEqual) {
    static constexpr CompareOp kOpposites[] = {kNotEqual, kEqual, kGreaterEqual, kGreater, kLessEqual, kLess};
    return make_compare(kOpposites[static_cast<size_t>(compare->op)], compare->left, compare->right);
  }
  if (!expr->is<And>() && !expr->is<Or>()) return make_not(expr);
  Exprs terms;
  for_each_expr(*expr, [&](const ExprPtr& term) { terms.push_back(negated(term)); });
  return expr->is<And>() ? make_or(terms) : make_and(terms);
}

/// CAST(x AS wider) < 5 => x < 5 in x's own type, so that statistics apply. Sound for casts that lose
/// nothing.
ExprPtr unwrap_cast(const ExprPtr& expr, const Compare& compare, const SqlSettings& settings) {
  const auto* cast = compare.left->as<Call>();
  if (cast == nullptr || cast->function->name != "cast" || !compare.right->is<Literal>()) return expr;
  const ExprPtr& inner = cast->arguments[0];
  const Type& from = inner->type;
  const Type& to = compare.left->type;
  const bool widens = from.is_integral() ? to.is_integral() && to.id() > from.id()
                                         : from.is(TypeId::kDecimal) && to.is(TypeId::kDecimal) &&
                                               to.scale() >= from.scale() &&
                                               to.precision() - to.scale() >= from.precision() - from.scale();
  if (!widens) return expr;
  const ExprPtr narrowed = fold_constant(make_cast(compare.right, from, CastMode::kTry, settings));
  const bool exact = equal(fold_constant(make_cast(narrowed, to, CastMode::kTry, settings)), compare.right);
  return exact ? make_compare(compare.op, inner, narrowed) : expr;
}

ExprPtr simplify_case(const ExprPtr& expr, const Case& branches) {
  if (std::ranges::none_of(branches.conditions,
                           [](const ExprPtr& condition) { return condition->is<Literal>(); }))
    return expr;
  Case live;
  size_t last = 0;
  for (; last < branches.conditions.size() && !is_boolean(branches.conditions[last], true); ++last) {
    if (branches.conditions[last]->is<Literal>()) continue;
    live.conditions.push_back(branches.conditions[last]);
    live.results.push_back(branches.results[last]);
  }
  live.results.push_back(branches.results[last]);
  if (live.conditions.empty() && live.results[0]->type == expr->type) return live.results[0];
  return make_case(std::move(live.conditions), std::move(live.results), expr->type);
}

ExprPtr simplify(const ExprPtr& expr, const SqlSettings& settings) {
  if (ExprPtr folded = fold_constant(expr); folded != expr) return folded;
  if (const auto* all = expr->as<And>()) return make_and(live_terms(all->terms, false));
  if (const auto* any = expr->as<Or>()) return factor_or(live_terms(any->terms, true));
  if (const auto* negation = expr->as<Not>()) return negated(negation->child);
  if (const auto* branches = expr->as<Case>()) return simplify_case(expr, *branches);
  if (const auto* field = expr->as<GetField>()) {
    const auto* built = field->child->as<Call>();
    if (built != nullptr && built->function->name == "named_struct")
      return built->arguments[(2 * field->index) + 1];
  }
  if (const auto* in = expr->as<InList>(); in != nullptr && in->list.size() == 1) {
    return simplify(make_compare(CompareOp::kEqual, in->value, in->list[0]), settings);
  }
  const auto* compare = expr->as<Compare>();
  if (compare == nullptr) return expr;
  if (compare->left->is<Literal>() && !compare->right->is<Literal>()) {
    return simplify(make_compare(mirrored(compare->op), compare->right, compare->left), settings);
  }
  return unwrap_cast(expr, *compare, settings);
}

bool is_empty(const PlanPtr& plan) { return plan->is<Limit>() && plan->as<Limit>()->count == 0; }

/// Whether an input without rows leaves the node without any, so that its other input need not run, or raise.
bool is_emptied(const Plan& plan) {
  if (const auto* join = plan.as<Join>()) {
    const bool needs_right =
        join->kind == JoinKind::kInner || join->kind == JoinKind::kRight || join->kind == JoinKind::kSemi;
    return (is_empty(join->left) && !keeps_unmatched(join->kind, Side::kRight)) ||
           (is_empty(join->right) && needs_right);
  }
  if (const auto* aggregate = plan.as<Aggregate>())
    return !aggregate->keys.empty() && is_empty(aggregate->input);
  if (const auto* filter = plan.as<Filter>()) return is_empty(filter->input);
  return plan.is<Project>() && is_empty(plan.as<Project>()->input);
}
}  // namespace

PlanPtr simplify_expressions(const PlanPtr& plan, const SqlSettings& settings) {
  return transform_up(plan, [&](const PlanPtr& node) {
    PlanPtr simpler = map_exprs(node, [&](const ExprPtr& root) {
      return root->is<ColumnRef>()
                 ? root
                 : transform_up(root, [&](const ExprPtr& expr) { return simplify(expr, settings); });
    });
    if (is_emptied(*simpler)) return make_plan(Limit{simpler, 0});
    const auto* filter = simpler->as<Filter>();
    if (filter == nullptr || !filter->condition->is<Literal>()) return simpler;
    return is_boolean(filter->condition, true) ? filter->input : make_plan(Limit{filter->input, 0});
  });
}
}  // namespace skiff
