#include "analyzer/aggregation.h"

#include <algorithm>
#include <map>

#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/pending_argument.h"
#include "casts/coercion.h"
#include "functions/function.h"
#include "plan/calls.h"
#include "plan/node_ops.h"
#include "types/collation.h"
#include "types/spatial.h"

namespace skiff {
namespace {
/// A key is null in the sets that lack it, and so then is what is computed from it.
ExprPtr with_derived_nullability(const ExprPtr& expr) {
  const auto* call = expr->as<Call>();
  if (expr->nullable || expr->is<IsNull>() || expr->is<PendingWindow>() ||
      (call && !call->function->propagates_null))
    return expr;
  bool any = false;
  bool all = true;
  for_each_expr(*expr, [&](const ExprPtr& child) {
    any = any || child->nullable;
    all = all && child->nullable;
  });
  if (const auto* choice = expr->as<Case>())
    any = std::ranges::any_of(choice->results, [](const ExprPtr& result) { return result->nullable; });
  if (!any || (expr->is<Coalesce>() && !all)) return expr;
  FieldVisitor unchanged;
  const auto copy =
      std::const_pointer_cast<Expr>(std::static_pointer_cast<const Expr>(expr->ops().edit(*expr, unchanged)));
  copy->nullable = true;
  return copy;
}

/// Equality that also sees `a + b` in `b + a`.
bool same_value(const ExprPtr& left, const ExprPtr& right) {
  if (equal(left, right)) return true;
  const auto* first = left->as<Call>();
  const auto* second = right->as<Call>();
  if (!first || !second || first->function->name != second->function->name || left->type != right->type)
    return false;
  return (first->function->name == "+" || first->function->name == "*") &&
         equal(first->arguments[0], second->arguments[1]) && equal(first->arguments[1], second->arguments[0]);
}
}  // namespace

Aggregation::Aggregation(const PlanPtr& input, const Exprs& keys,
                         const std::vector<std::vector<size_t>>& sets, const SqlSettings& settings)
    : settings_(settings), input_(input), input_ids_(ids_of(input->output)) {
  std::vector<size_t> places;
  for (const ExprPtr& key : keys) {
    if (has_aggregate(key))
      throw_analysis("GROUP_BY_AGGREGATE", "GROUP BY cannot hold an aggregate function.");
    refuse_pending(key, "GROUP BY");
    places.push_back(find_key(key).value_or(keys_.size()));
    if (places.back() < keys_.size()) continue;
    written_keys_.push_back(key);
    const auto* column = key->as<ColumnRef>();
    keys_.push_back(column && input_ids_.contains(column->column.id) ? NamedExpr{column->column, key}
                                                                     : name_expr("key", key));
  }
  if (sets.empty()) return;
  std::vector<std::vector<size_t>> merged = sets;
  for (auto& set : merged) {
    for (size_t& index : set) index = places[index];
  }
  expand_sets(merged);
}

void Aggregation::expand_sets(const std::vector<std::vector<size_t>>& sets) {
  if (keys_.size() > 64)
    throw_analysis("GROUPING_SIZE_LIMIT_EXCEEDED", "Grouping sets can have at most 64 keys.");
  const Attributes originals = input_->output;
  Expand expand{input_, {}, {}};
  for (const Attribute& column : originals)
    expand.columns.push_back(new_attribute(column.name, column.type, column.nullable));
  for (const NamedExpr& key : keys_)
    expand.columns.push_back(new_attribute(key.column.name, key.column.type));
  expand.columns.push_back(new_attribute("grouping_id", TypeId::kLong, false));
  expand.columns.push_back(new_attribute("repeat", TypeId::kInt, false));
  std::map<uint64_t, int32_t> repeats;
  for (const std::vector<size_t>& set : sets) {
    Exprs& row = expand.projections.emplace_back(make_columns(originals));
    uint64_t id = 0;
    for (size_t i = 0; i < keys_.size(); ++i) {
      const bool present = std::ranges::contains(set, i);
      row.push_back(present ? keys_[i].expr : make_literal(Value(keys_[i].column.type)));
      id = (id << 1) | (present ? 0 : 1);
    }
    row.push_back(make_literal(Value::of_long(static_cast<int64_t>(id))));
    row.push_back(make_literal(Value::of_int(repeats[id]++)));
  }
  for (size_t i = 0; i < originals.size(); ++i) expanded_[originals[i].id] = make_column(expand.columns[i]);
  keys_ = pass_columns({expand.columns.begin() + std::ssize(originals), expand.columns.end()});
  grouping_id_ = keys_[written_keys_.size()].expr;
  if (repeats.size() == sets.size()) keys_.pop_back();
  input_ = make_plan(std::move(expand));
}

std::optional<size_t> Aggregation::find_key(const ExprPtr& expr) const {
  for (size_t i = 0; i < written_keys_.size(); ++i) {
    if (same_value(written_keys_[i], expr)) return i;
  }
  return std::nullopt;
}

ExprPtr Aggregation::add_aggregate(const ExprPtr& call) {
  for_each_expr(*call, [&](const ExprPtr& argument) {
    if (has_aggregate(argument))
      throw_analysis("NESTED_AGGREGATE_FUNCTION", "An aggregate function cannot hold another.");
    if (has_window(argument))
      throw_analysis("_LEGACY_ERROR_TEMP_1031", "An aggregate function cannot hold a window function.");
    if (!is_deterministic(argument))
      throw_analysis("AGGREGATE_FUNCTION_WITH_NONDETERMINISTIC_EXPRESSION",
                     "An aggregate function's arguments must be deterministic.");
  });
  const Attributes read = free_columns(call);
  const auto is_input = [&](const Attribute& column) { return input_ids_.contains(column.id); };
  if (!std::ranges::all_of(read, is_input)) {
    throw_analysis(
        std::ranges::any_of(read, is_input)
            ? "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.AGGREGATE_FUNCTION_MIXED_OUTER_LOCAL_REFERENCES"
            : "UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.CORRELATED_REFERENCE",
        "An aggregate function can only use the columns of its own query's input.");
  }
  const ExprPtr placed = substitute(call, expanded_);
  const size_t hash = hash_of(*placed);
  const auto [first, last] = aggregates_by_hash_.equal_range(hash);
  for (auto known = first; known != last; ++known) {
    if (equal(aggregates_[known->second].expr, placed)) return make_column(aggregates_[known->second].column);
  }
  aggregates_by_hash_.emplace(hash, aggregates_.size());
  aggregates_.push_back(name_expr(call->as<AggregateCall>()->function->name, placed));
  return make_column(aggregates_.back().column);
}

ExprPtr Aggregation::rewrite_grouping(const ExprPtr& expr) const {
  const PendingGrouping& call = *expr->as<PendingGrouping>();
  if (!grouping_id_) refuse_pending(expr, "GROUP BY");
  if (call.whole_id) {
    if (call.keys.empty() || std::ranges::equal(call.keys, written_keys_, same_value)) return grouping_id_;
    throw_analysis("GROUPING_ID_COLUMN_MISMATCH",
                   "The arguments of `grouping_id` must be the grouping keys, in order.");
  }
  const auto key = find_key(call.keys[0]);
  if (!key) throw_analysis("GROUPING_COLUMN_MISMATCH", "The argument of `grouping` must be a grouping key.");
  const auto bit = static_cast<int32_t>(written_keys_.size() - 1 - *key);
  return make_scalar_call("getbit", {grouping_id_, make_literal(Value::of_int(bit))}, settings_);
}

ExprPtr Aggregation::rewrite(const ExprPtr& expr, FunctionRef<void(const Attribute&)> on_ungrouped) {
  if (expr->is<AggregateCall>()) return add_aggregate(expr);
  if (expr->is<PendingGrouping>()) return rewrite_grouping(expr);
  if (expr->is<Literal>() && !grouping_id_) return expr;
  if (const auto key = find_key(expr)) return make_column(keys_[*key].column);
  if (const auto* reference = expr->as<ColumnRef>(); reference && input_ids_.contains(reference->column.id))
    on_ungrouped(reference->column);
  const ExprPtr rewritten =
      map_plans(map_exprs(expr, [&](const ExprPtr& child) { return rewrite(child, on_ungrouped); }),
                [&](const PlanPtr& subquery) {
                  Substitutions keys;
                  for (const Attribute& column : free_columns(subquery))
                    keys[column.id] = rewrite(make_column(column), on_ungrouped);
                  return substitute(subquery, keys);
                });
  if (const auto* call = rewritten->as<PendingArgument>())
    return substitute(call->body, {{call->placeholder.id, call->argument}});
  return grouping_id_ ? with_derived_nullability(rewritten) : rewritten;
}

ExprPtr Aggregation::rewrite(const ExprPtr& expr) {
  return rewrite(expr, [&](const Attribute& column) {
    throw_analysis(keys_.empty() ? "MISSING_GROUP_BY" : "MISSING_AGGREGATION",
                   str_cat('`', column.name,
                           "` is neither in GROUP BY nor inside an aggregate function; `any_value` picks one "
                           "of its values."),
                   {{"expression", '"' + column.name + '"'}});
  });
}

PlanPtr Aggregation::plan() const {
  for (const NamedExpr& key : keys_) {
    const Type& type = key.column.type;
    if (type.collation() == kIndeterminateCollation)
      throw_analysis("INDETERMINATE_COLLATION",
                     "A grouping key has no one collation. Choose one with COLLATE.");
    if (contains_type(type, TypeId::kVariant) || is_spatial(type))
      throw_analysis("GROUP_EXPRESSION_TYPE_IS_NOT_ORDERABLE",
                     str_cat("Values of ", type.sql(), " cannot be grouped."));
  }
  return make_plan(Aggregate{input_, keys_, aggregates_});
}
}  // namespace skiff
