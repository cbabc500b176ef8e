#include <algorithm>
#include <utility>

#include "optimizer/nulls.h"
#include "optimizer/passes.h"
#include "plan/join_keys.h"
#include "plan/python.h"
#include "types/collation.h"

// Conditions go where Spark's own optimizer puts them, so one that can raise sees no row that it would not
// see in Spark. Conditions that are only inferred must be unable to raise.
namespace skiff {
namespace {
PlanPtr push(const PlanPtr& plan, Exprs conditions);

/// Moves the conditions that pass `test` out of the list.
Exprs extract(Exprs& conditions, FunctionRef<bool(const ExprPtr&)> test) {
  Exprs taken;
  std::erase_if(conditions, [&](const ExprPtr& condition) {
    if (!test(condition)) return false;
    taken.push_back(condition);
    return true;
  });
  return taken;
}

Exprs extract_readers(Exprs& conditions, const ColumnSet& columns) {
  return extract(conditions, [&](const ExprPtr& condition) {
    return is_deterministic(condition) && reads_only(condition, columns);
  });
}

void append(Exprs& to, const Exprs& more) { to.insert(to.end(), more.begin(), more.end()); }

JoinKind kind_under(JoinKind kind, const Exprs& conditions, const ColumnSet& left, const ColumnSet& right) {
  if (kind != JoinKind::kLeft && kind != JoinKind::kRight && kind != JoinKind::kFull) return kind;
  const auto survives_without = [&](const ColumnSet& side) {
    return std::ranges::none_of(conditions,
                                [&](const ExprPtr& condition) { return rejects_nulls(condition, side); });
  };
  const bool keeps_left = keeps_unmatched(kind, Side::kLeft) && survives_without(right);
  const bool keeps_right = keeps_unmatched(kind, Side::kRight) && survives_without(left);
  if (keeps_left) return keeps_right ? JoinKind::kFull : JoinKind::kLeft;
  return keeps_right ? JoinKind::kRight : JoinKind::kInner;
}

/// What the ORs among `conditions` demand of one side alone: (a1 AND b1) OR (a2 AND b2) demands a1 OR a2.
Exprs demands_of_ors(const Exprs& conditions, const ColumnSet& side) {
  Exprs demands;
  for (const ExprPtr& condition : conditions) {
    const auto* any = condition->as<Or>();
    if (any == nullptr) continue;
    Exprs branches;
    for (const ExprPtr& term : any->terms) {
      Exprs terms = conjuncts(term);
      std::erase_if(terms, can_raise);
      const Exprs own = extract_readers(terms, side);
      if (own.empty()) break;
      branches.push_back(make_and(own));
    }
    if (branches.size() == any->terms.size()) demands.push_back(make_or(branches));
  }
  return demands;
}

/// The conditions on keys of `from`, restated for the other side's keys.
Exprs through_keys(const Exprs& conditions, const std::vector<JoinKey>& keys, Side from) {
  Substitutions twins;
  ColumnSet key_columns;
  for (const JoinKey& key : keys) {
    // Equal doubles can differ: 0.0 and -0.0. So can collated strings.
    if (!key.left->is<ColumnRef>() || !key.right->is<ColumnRef>() || key.left->type.is_floating() ||
        key.left->type.is_nested() || is_collated(key.left->type))
      continue;
    twins.emplace(key.of(from)->as<ColumnRef>()->column.id, key.of(other_side(from)));
    key_columns.insert(key.of(from)->as<ColumnRef>()->column.id);
  }
  Exprs restated;
  for (const ExprPtr& condition : conditions) {
    if (!twins.empty() && !can_raise(condition) && reads_only(condition, key_columns))
      restated.push_back(substitute(condition, twins));
  }
  return restated;
}

/// Whether an outer join lies a few joins, filters or projections down.
bool reaches_outer_join(const Plan& plan, int depth) {
  const auto* join = plan.as<Join>();
  if (join &&
      (join->kind == JoinKind::kLeft || join->kind == JoinKind::kRight || join->kind == JoinKind::kFull))
    return true;
  bool reaches = false;
  if (depth > 0 && (join || plan.is<Project>() || plan.is<Filter>()))
    for_each_plan(plan,
                  [&](const PlanPtr& input) { reaches = reaches || reaches_outer_join(*input, depth - 1); });
  return reaches;
}

/// A null key has no match. Saying so may turn an outer join below into an inner one.
Exprs keys_are_present(const std::vector<JoinKey>& keys, Side side, const Plan& input) {
  constexpr int kDepth = 8;
  Exprs conditions;
  for (const JoinKey& key : keys) {
    if (!key.null_safe && key.of(side)->is<ColumnRef>() && key.of(side)->nullable)
      conditions.push_back(make_not(make_is_null(key.of(side))));
  }
  return !conditions.empty() && reaches_outer_join(input, kDepth) ? conditions : Exprs{};
}

PlanPtr push_into_join(Join join, Exprs above) {
  const ColumnSet left = ids_of(join.left->output);
  const ColumnSet right = ids_of(join.right->output);
  join.kind = kind_under(join.kind, above, left, right);
  Exprs on = conjuncts(join.condition);
  if (join.kind == JoinKind::kInner) append(on, std::exchange(above, {}));

  // A filter above may pass to a side that is never padded with nulls; a term of the join's own condition, to
  // a side whose unmatched rows are dropped.
  const auto conditions_for = [&](Side side, const ColumnSet& columns) {
    Exprs own;
    if (!keeps_unmatched(join.kind, side)) {
      own = extract_readers(on, columns);
      append(own, demands_of_ors(on, columns));
    }
    if (!keeps_unmatched(join.kind, other_side(side)) && (side == Side::kLeft || !is_existence(join.kind))) {
      append(own, extract_readers(above, columns));
    }
    return own;
  };
  Exprs for_left = conditions_for(Side::kLeft, left);
  Exprs for_right = conditions_for(Side::kRight, right);
  join.condition = on.empty() ? nullptr : make_and(on);
  const std::vector<JoinKey> keys = split_join_keys(join.condition, *join.left, *join.right).keys;
  const Exprs from_right = through_keys(for_right, keys, Side::kRight);
  if (!keeps_unmatched(join.kind, Side::kRight)) append(for_right, through_keys(for_left, keys, Side::kLeft));
  if (!keeps_unmatched(join.kind, Side::kLeft)) append(for_left, from_right);
  if (!keeps_unmatched(join.kind, Side::kLeft))
    append(for_left, keys_are_present(keys, Side::kLeft, *join.left));
  if (!keeps_unmatched(join.kind, Side::kRight))
    append(for_right, keys_are_present(keys, Side::kRight, *join.right));
  join.left = push(join.left, std::move(for_left));
  join.right = push(join.right, std::move(for_right));
  return filtered(make_plan(std::move(join)), above);
}

/// Whether the expression is small, and fits in what is left of `budget`, which then pays for it.
bool is_affordable(const ExprPtr& expr, int& budget) {
  constexpr int kMostNodes = 200;
  int nodes = 0;
  if (any_expr(expr, [&](const Expr&) { return ++nodes > std::min(kMostNodes, budget); })) return false;
  budget -= nodes;
  return true;
}

/// Moves out the conditions that read only `columns`, restated in what those stand for.
Exprs extract_defined(Exprs& conditions, const NamedExprs& columns) {
  if (conditions.empty()) return {};
  const Substitutions definitions = definitions_of(columns);
  Exprs restated;
  int budget = 1000;
  extract(conditions, [&](const ExprPtr& condition) {
    bool only_renames = true;
    for (const Attribute& column : free_columns(condition)) {
      if (!definitions.contains(column.id)) return false;
      only_renames = only_renames && definitions.at(column.id)->is<ColumnRef>();
    }
    // Restating through a long chain of projections could otherwise double the condition at each, or
    // rewrite at each the conditions of all the filters above.
    ExprPtr below = substitute(condition, definitions);
    if (!only_renames && !is_affordable(below, budget)) return false;
    append(restated, conjuncts(below));
    return true;
  });
  return restated;
}

PlanPtr push_into_union(Union node, const Exprs& conditions) {
  for (PlanPtr& input : node.inputs) {
    Substitutions own;
    for (size_t i = 0; i < node.columns.size() && !conditions.empty(); ++i)
      own.emplace(node.columns[i].id, make_column(input->output[i]));
    Exprs restated;
    for (const ExprPtr& condition : conditions) restated.push_back(substitute(condition, own));
    input = push(input, std::move(restated));
  }
  return make_plan(std::move(node));
}

/// The conditions that may pass below a node with one input.
Exprs extract_passing(const Plan& plan, Exprs& conditions) {
  if (const auto* project = plan.as<Project>()) return extract_defined(conditions, project->columns);
  if (const auto* aggregate = plan.as<Aggregate>())
    return aggregate->keys.empty() ? Exprs{} : extract_defined(conditions, aggregate->keys);
  if (const auto* explode = plan.as<Explode>())
    return extract_readers(conditions, ids_of(explode->input->output));
  if (const auto* python = plan.as<PythonColumns>(); python && !reads_frames(*python))
    return extract_readers(conditions, ids_of(python->input->output));
  if (const auto* window = plan.as<Window>()) {
    ColumnSet partition;
    for (const ExprPtr& key : window->partition) {
      if (key->is<ColumnRef>()) partition.insert(key->as<ColumnRef>()->column.id);
    }
    return extract_readers(conditions, partition);
  }
  return plan.is<Sort>() || plan.is<Repartition>() ? std::exchange(conditions, {}) : Exprs{};
}

/// The plan with `conditions`, which are deterministic, applied as far down as they go.
PlanPtr push(const PlanPtr& plan, Exprs conditions) {
  Exprs passing;
  if (is_deterministic_node(*plan)) {
    if (const auto* filter = plan->as<Filter>()) {
      Exprs all = conjuncts(filter->condition);
      append(all, std::exchange(conditions, {}));
      return push(filter->input, std::move(all));
    }
    if (const auto* join = plan->as<Join>()) return push_into_join(*join, std::move(conditions));
    if (const auto* node = plan->as<Union>()) return push_into_union(*node, conditions);
    passing = extract_passing(*plan, conditions);
  }
  Exprs distinct;
  std::unordered_multimap<size_t, ExprPtr> seen;
  for (const ExprPtr& condition : conditions) {
    const size_t hash = hash_of(*condition);
    const auto [first, last] = seen.equal_range(hash);
    if (std::none_of(first, last, [&](const auto& other) { return equal(other.second, condition); }))
      distinct.push_back(seen.emplace(hash, condition)->second);
  }
  const auto push_passing = [&](const PlanPtr& input) { return push(input, std::exchange(passing, {})); };
  return filtered(map_plans(plan, push_passing), distinct);
}
}  // namespace

PlanPtr push_down_filters(const PlanPtr& plan) { return push(plan, {}); }
}  // namespace skiff
