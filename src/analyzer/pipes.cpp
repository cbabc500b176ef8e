#include "analyzer/pipes.h"

#include "analyzer/expression_resolver.h"
#include "analyzer/pending.h"
#include "plan/rewrite.h"
#include "sql/grouping_sets.h"

namespace skiff {
namespace {
using Kind = UnresolvedPipe::Kind;

Relation sealed(const Relation& input) {
  return make_relation(input.plan, {input.columns(), input.scope->hidden});
}

Relation row_by_row(const Relation& result) {
  if (result.scope->aggregation) {
    throw_analysis("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION",
                   "EXTEND and SET cannot hold an aggregate function; AGGREGATE can.");
  }
  return sealed(result);
}

/// Whether an aggregate function stands in the items is known before they meet the input's columns.
Relation extend_by(const Relation& input, const Exprs& items, Analysis& analysis) try {
  UnresolvedSelect select{nullptr, {make_expr(UnresolvedStar{})}};
  for (const ExprPtr& item : items) {
    if (item->is<UnresolvedStar>()) throw_analysis("INVALID_USAGE_OF_STAR_OR_REGEX", "EXTEND takes no `*`.");
    select.items.push_back(item);
  }
  return row_by_row(select_from(input, select, analysis));
} catch (const SparkError& error) {
  if (error.condition() != "MISSING_GROUP_BY") throw;
  throw_analysis("PIPE_OPERATOR_CONTAINS_AGGREGATE_FUNCTION", "EXTEND cannot hold an aggregate function.");
}

Relation set_column(const Relation& input, const ExprPtr& item, Analysis& analysis) {
  ExpressionResolver resolver(analysis, input.scope);
  const NameParts name = item->as<UnresolvedAlias>()->names;
  const NameMatch old = find_column(input.columns(), name, analysis.settings);
  if (!old.column) throw_unresolved_column(name, input.columns());
  const Relation extended = extend_by(input, {item}, analysis);
  Scope scope = *extended.scope;
  const auto place = static_cast<size_t>(old.column - input.columns().data());
  scope.columns[place] = scope.columns.back();
  scope.columns.pop_back();
  return make_relation(extended.plan, std::move(scope));
}

Relation aggregate(const Relation& input, const UnresolvedPipe& node, Analysis& analysis) {
  UnresolvedSelect select{.grouping = {Grouping::Kind::kSets}};
  for (ExprPtr key : node.keys) {
    if (const auto* literal = key->as<Literal>(); literal && key->type.is(TypeId::kInt)) {
      const int64_t position = literal->value.as_long();
      if (position < 1 || position > std::ssize(input.columns()))
        throw_analysis("GROUP_BY_POS_OUT_OF_RANGE",
                       str_cat("The input has no column number ", position, '.'));
      key = make_expr(UnresolvedName{input.columns()[position - 1].qualified_name()});
    }
    select.items.push_back(key);
    select.grouping.keys.push_back(without_alias(key));
  }
  for (const ExprPtr& item : node.items) {
    const ExprPtr resolved = ExpressionResolver(analysis, input.scope).resolve(item);
    if (has_window(resolved) ||
        any_expr(resolved, [](const Expr& expr) { return expr.is<PendingGrouping>(); })) {
      throw_analysis("UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE",
                     "AGGREGATE takes neither window functions nor `grouping`.");
    }
    if (!has_aggregate(resolved)) {
      throw_analysis("PIPE_OPERATOR_AGGREGATE_EXPRESSION_CONTAINS_NO_AGGREGATE_FUNCTION",
                     "Each item of AGGREGATE needs an aggregate function; the keys go after GROUP BY.");
    }
    select.items.push_back(item);
  }
  return sealed(select_from(input, select, analysis));
}
}  // namespace

Relation resolve(const UnresolvedPipe& node, Analysis& analysis) {
  const Relation input = sealed(resolve(node.input, analysis));
  if (node.kind == Kind::kExtend) return extend_by(input, node.items, analysis);
  if (node.kind == Kind::kSet) return set_column(input, node.items[0], analysis);
  return node.kind == Kind::kAggregate ? aggregate(input, node, analysis) : input;
}
}  // namespace skiff
