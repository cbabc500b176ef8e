#include <algorithm>

#include "analyzer/generators.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/python_tables.h"
#include "casts/coercion.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "plan/table.h"
#include "plan/unresolved_ranked_joins.h"

namespace skiff {
namespace {
Columns joined(Columns first, const Columns& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// One side's names as the join gives them.
Scope after_join(const Scope& side, bool may_be_missing) {
  Scope scope{side.columns, side.hidden};
  for (Columns* columns : {&scope.columns, &scope.hidden}) {
    for (Column& column : *columns) {
      if (!may_be_missing || column.attribute().nullable) continue;
      Attribute attribute = column.attribute();
      attribute.nullable = true;
      column = column.moved_to(attribute);
    }
  }
  return scope;
}

Scope side_by_side(const Scope& left, const Scope& right) {
  return {joined(left.columns, right.columns), joined(left.hidden, right.hidden)};
}

/// A lateral generator needs no join: it is applied to the left side's rows.
std::optional<Relation> join_generator(const UnresolvedJoin& node, const Relation& left, Analysis& analysis) {
  const auto* renaming = node.right->as<UnresolvedRename>();
  const auto* function = (renaming ? renaming->input : node.right)->as<UnresolvedTableFunction>();
  if (!node.lateral || !function || !is_generator(ascii_lower(function->name)) || node.condition ||
      node.natural || !node.using_columns.empty())
    return std::nullopt;
  ExpressionResolver resolver(analysis, left.scope);
  const Generator generator = resolve_generator(ascii_lower(function->name), function->arguments,
                                                node.kind == JoinKind::kLeft, resolver);
  refuse_pending(generator.node.list, "A generator");
  Scope generated;
  for (const NamedExpr& named : generator.columns) generated.columns.push_back(new_column(named.column));
  Relation right = make_relation(generator.apply(left.plan), std::move(generated));
  if (renaming) right = rename(right, *renaming);
  return make_relation(right.plan, side_by_side(*left.scope, *right.scope));
}

/// The places of a USING or NATURAL join's keys in each side's columns.
using KeyPlaces = std::vector<std::pair<size_t, size_t>>;

KeyPlaces shared_keys(const UnresolvedJoin& node, const Columns& left, const Columns& right,
                      const SqlSettings& settings) {
  const auto place_in = [&](const Columns& columns, const std::string& name) -> size_t {
    return std::ranges::find_if(
               columns, [&](const Column& column) { return same_name(column.name(), name, settings); }) -
           columns.begin();
  };
  NameParts names = node.using_columns;
  for (const Column& column : node.natural ? left : Columns()) {
    const auto is_named = [&](const std::string& name) { return same_name(name, column.name(), settings); };
    if (std::ranges::count_if(right, is_named, &Column::name) > std::ranges::count_if(names, is_named))
      names.push_back(column.name());
  }
  KeyPlaces keys;
  for (const std::string& name : names) {
    keys.emplace_back(place_in(left, name), place_in(right, name));
    if (keys.back().first < left.size() && keys.back().second < right.size()) continue;
    const std::string side = keys.back().first < left.size() ? "right" : "left";
    throw_analysis("UNRESOLVED_USING_COLUMN_FOR_JOIN",
                   str_cat("The join's ", side, " side has no column `", name, "`."),
                   {{"colName", '`' + name + '`'}, {"side", side}});
  }
  return keys;
}

Exprs key_equalities(const KeyPlaces& keys, const Relation& left, const Relation& right,
                     const SqlSettings& settings) {
  Exprs terms;
  for (const auto& [first, second] : keys)
    terms.push_back(
        lower_call("=", {left.columns()[first].reference, right.columns()[second].reference}, settings));
  return terms;
}

/// Each pair of keys shows once, before the other columns.
Relation merge_keys(const PlanPtr& join, const Scope& left, const Scope& right, const KeyPlaces& keys,
                    const SqlSettings& settings) {
  const JoinKind kind = join->as<Join>()->kind;
  Scope scope{{}, joined(left.hidden, right.hidden)};
  NamedExprs merged;
  for (const auto& [left_place, right_place] : keys) {
    const Column& first = left.columns[left_place];
    const Column& second = right.columns.empty() ? first : right.columns[right_place];
    if (kind == JoinKind::kFull) {
      merged.push_back(
          name_expr(first.name(), lower_call("coalesce", {first.reference, second.reference}, settings)));
      scope.columns.push_back(new_column(merged.back().column));
    } else {
      scope.columns.push_back(kind == JoinKind::kRight ? second : first);
    }
    if (kind == JoinKind::kFull || kind == JoinKind::kRight) scope.hidden.push_back(first);
    if (kind != JoinKind::kRight && !right.columns.empty()) scope.hidden.push_back(second);
  }
  for (size_t i = 0; i < left.columns.size(); ++i) {
    if (!std::ranges::contains(keys, i, &KeyPlaces::value_type::first))
      scope.columns.push_back(left.columns[i]);
  }
  for (size_t i = 0; i < right.columns.size(); ++i) {
    if (!std::ranges::contains(keys, i, &KeyPlaces::value_type::second))
      scope.columns.push_back(right.columns[i]);
  }
  return make_relation(extend(join, merged), std::move(scope));
}

bool is_repeatable(const PlanPtr& plan) {
  bool repeatable = true;
  for_each_expr(*plan, [&](const ExprPtr& expr) { repeatable = repeatable && is_deterministic(expr); });
  for_each_plan(*plan, [&](const PlanPtr& input) { repeatable = repeatable && is_repeatable(input); });
  return repeatable;
}

bool gives_one_row(const Plan& plan) {
  if (const auto* project = plan.as<Project>()) return gives_one_row(*project->input);
  if (const auto* limit = plan.as<Limit>()) return limit->count == 1;
  if (const auto* aggregate = plan.as<Aggregate>()) return aggregate->keys.empty();
  return plan.is<Scan>() && plan.as<Scan>()->table->row_count() <= 1;
}

ExpressionResolver pair_resolver(const Relation& left, const Relation& right, Analysis& analysis) {
  ExpressionResolver resolver(analysis,
                              std::make_shared<const Scope>(side_by_side(*left.scope, *right.scope)));
  resolver.set_inputs({left.scope.get(), right.scope.get()});
  return resolver;
}

/// `more` is a further condition, or null.
Relation join_relations(const Relation& left, const Relation& right, const UnresolvedJoin& node,
                        const ExprPtr& more, Analysis& analysis) {
  using enum JoinKind;
  const SqlSettings& settings = analysis.settings;
  const KeyPlaces keys = shared_keys(node, left.columns(), right.columns(), settings);
  Exprs terms = key_equalities(keys, left, right, settings);
  if (node.condition) {
    terms.push_back(require_boolean(pair_resolver(left, right, analysis).resolve(node.condition),
                                    "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", settings));
    refuse_pending(terms.back(), "A join's condition");
  }
  if (more) terms.push_back(more);
  const PlanPtr join = make_plan(
      Join{left.plan, right.plan, node.kind, terms.empty() ? nullptr : make_and(terms), node.lateral});

  const Scope left_scope = after_join(*left.scope, node.kind == kRight || node.kind == kFull);
  const Scope right_scope = node.kind == kSemi || node.kind == kAnti
                                ? Scope{}
                                : after_join(*right.scope, node.kind == kLeft || node.kind == kFull);
  if (!keys.empty()) return merge_keys(join, left_scope, right_scope, keys, settings);
  return make_relation(join, side_by_side(left_scope, right_scope));
}

/// Joins, and keeps the first `count` matches of each left row in the order of `ranking`.
Relation join_best(const Relation& left, const Relation& right, const UnresolvedJoin& node,
                   const ExprPtr& condition, const SortKeys& ranking, int64_t count, Analysis& analysis) {
  const SqlSettings& settings = analysis.settings;
  const NamedExpr row = name_expr("row", make_scalar_call("monotonically_increasing_id", {}, settings));
  const Relation pairs =
      join_relations({extend(left.plan, {row}), left.scope}, right, node, condition, analysis);
  const NamedExpr rank = name_expr("rank", make_window_call("row_number", {}, settings));
  const PlanPtr ranked = make_plan(Window{pairs.plan, {make_column(row.column)}, ranking, {rank}});
  const ExprPtr best = make_compare(CompareOp::kLessEqual, make_column(rank.column),
                                    make_literal(Value::of_int(static_cast<int32_t>(count))));
  return {make_plan(Filter{ranked, best}), pairs.scope};
}
}  // namespace

Relation resolve(const UnresolvedJoin& node, Analysis& analysis) {
  const Relation left = resolve(node.left, analysis);
  if (auto generated = join_generator(node, left, analysis)) return *generated;
  if (const auto applied = apply_python_table(node, left, analysis)) {
    const Relation both = make_relation(applied->plan, side_by_side(*left.scope, *applied->scope));
    if (!node.condition) return both;
    const ExprPtr condition = pair_resolver(left, *applied, analysis).resolve(node.condition);
    refuse_pending(condition, "A join");
    return {make_plan(Filter{both.plan, require_boolean(condition, "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE",
                                                        analysis.settings)}),
            both.scope};
  }
  const Relation right =
      node.lateral ? resolve_within(node.right, left.scope, analysis) : resolve(node.right, analysis);
  // The right side runs once for each distinct value that it reads, and not once a row.
  if (node.lateral && !is_repeatable(right.plan) && !gives_one_row(*left.plan)) {
    throw_analysis("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.NON_DETERMINISTIC_LATERAL_SUBQUERIES",
                   "A lateral subquery must be deterministic.");
  }
  return join_relations(left, right, node, nullptr, analysis);
}

Relation resolve(const UnresolvedNearestJoin& node, Analysis& analysis) {
  constexpr int64_t kMaxCount = 100'000;
  if (node.kind != JoinKind::kInner && node.kind != JoinKind::kLeft)
    throw_analysis("NEAREST_BY_JOIN.UNSUPPORTED_JOIN_TYPE", "NEAREST needs an inner or left join.");
  if (node.count < 1 || node.count > kMaxCount)
    throw_analysis("NEAREST_BY_JOIN.NUM_RESULTS_OUT_OF_RANGE", "NEAREST keeps from 1 to 100,000 rows.");
  if (!analysis.settings.flag("spark.sql.crossJoin.enabled", true))
    throw_analysis("NEAREST_BY_JOIN.CROSS_JOIN_NOT_ENABLED", "NEAREST needs spark.sql.crossJoin.enabled.");
  const Relation left = resolve(node.left, analysis);
  const Relation right = resolve(node.right, analysis);
  const ExprPtr ranking = pair_resolver(left, right, analysis).resolve(node.ranking);
  refuse_pending(ranking, "NEAREST");
  if (!is_orderable(ranking->type))
    throw_analysis("NEAREST_BY_JOIN.NON_ORDERABLE_RANKING_EXPRESSION", "NEAREST cannot rank by this type.");
  const ExprPtr ranks = is_deterministic(ranking) ? make_not(make_is_null(ranking)) : nullptr;
  return join_best(left, right, {.kind = node.kind}, ranks, {{ranking, !node.greatest, false}}, node.count,
                   analysis);
}

Relation resolve(const UnresolvedAsOfJoin& node, Analysis& analysis) {
  using enum UnresolvedAsOfJoin::Direction;
  const SqlSettings& settings = analysis.settings;
  const Relation left = resolve(node.join.left, analysis);
  const Relation right = resolve(node.join.right, analysis);
  const ExprPtr now = ExpressionResolver(analysis, left.scope).resolve(node.left_time);
  const ExprPtr then = ExpressionResolver(analysis, right.scope).resolve(node.right_time);
  const auto below = [&](const ExprPtr& low, const ExprPtr& high) {
    return lower_call(node.allow_exact_matches ? "<=" : "<", {low, high}, settings);
  };
  Exprs terms{node.direction == kBackward  ? below(then, now)
              : node.direction == kForward ? below(now, then)
                                           : make_or({below(then, now), below(now, then)})};
  if (node.tolerance) {
    const auto tolerance = ExpressionResolver(analysis, left.scope).resolve_constant(node.tolerance);
    if (!tolerance) throw_analysis("AS_OF_JOIN.TOLERANCE_IS_UNFOLDABLE", "The tolerance must be a constant.");
    if (tolerance->integer() < 0 || tolerance->real() < 0)
      throw_analysis("AS_OF_JOIN.TOLERANCE_IS_NON_NEGATIVE", "The tolerance cannot be negative.");
    const auto shifted = [&](std::string_view sign) {
      return make_scalar_call(sign, {now, make_literal(*tolerance)}, settings);
    };
    if (node.direction != kForward) terms.push_back(below(shifted("-"), then));
    if (node.direction != kBackward) terms.push_back(below(then, shifted("+")));
  }
  SortKeys ranking{{then, node.direction != kBackward}};
  if (node.direction == kNearest)
    ranking.insert(ranking.begin(),
                   {make_scalar_call("abs", {make_scalar_call("-", {now, then}, settings)}, settings)});
  // Unlike USING, `on` shows the keys of both sides.
  terms.append_range(key_equalities(shared_keys(node.join, left.columns(), right.columns(), settings), left,
                                    right, settings));
  return join_best(left, right, {.kind = node.join.kind, .condition = node.join.condition}, make_and(terms),
                   ranking, 1, analysis);
}
}  // namespace skiff
