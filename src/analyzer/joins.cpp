#include <algorithm>

#include "analyzer/generators.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"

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
  const Exprs arguments = ExpressionResolver(analysis, left.scope).resolve_all(function->arguments);
  for (const ExprPtr& argument : arguments) refuse_pending(argument, "A generator");
  const Generator generator =
      make_generator(ascii_lower(function->name), arguments, node.kind == JoinKind::kLeft, analysis.settings);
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
  for (size_t i = 0; node.natural && i < left.size(); ++i) {
    if (place_in(right, left[i].name()) < right.size() && place_in(left, left[i].name()) == i)
      names.push_back(left[i].name());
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
}  // namespace

Relation resolve(const UnresolvedJoin& node, Analysis& analysis) {
  using enum JoinKind;
  const SqlSettings& settings = analysis.settings;
  const Relation left = resolve(node.left, analysis);
  if (auto generated = join_generator(node, left, analysis)) return *generated;
  const Relation right =
      node.lateral ? resolve_within(node.right, left.scope, analysis) : resolve(node.right, analysis);

  const KeyPlaces keys = shared_keys(node, left.columns(), right.columns(), settings);
  Exprs terms;
  for (const auto& [first, second] : keys)
    terms.push_back(
        lower_call("=", {left.columns()[first].reference, right.columns()[second].reference}, settings));
  if (node.condition) {
    ExpressionResolver resolver(analysis,
                                std::make_shared<const Scope>(side_by_side(*left.scope, *right.scope)));
    resolver.set_inputs({left.scope.get(), right.scope.get()});
    terms.push_back(
        require_boolean(resolver.resolve(node.condition), "JOIN_CONDITION_IS_NOT_BOOLEAN_TYPE", settings));
    refuse_pending(terms.back(), "A join's condition");
  }
  const PlanPtr join = make_plan(
      Join{left.plan, right.plan, node.kind, terms.empty() ? nullptr : make_and(terms), node.lateral});

  const Scope left_scope = after_join(*left.scope, node.kind == kRight || node.kind == kFull);
  const Scope right_scope = node.kind == kSemi || node.kind == kAnti
                                ? Scope{}
                                : after_join(*right.scope, node.kind == kLeft || node.kind == kFull);
  if (!keys.empty()) return merge_keys(join, left_scope, right_scope, keys, settings);
  return make_relation(join, side_by_side(left_scope, right_scope));
}
}  // namespace skiff
