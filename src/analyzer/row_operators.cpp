#include <algorithm>

#include "analyzer/aggregation.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/windows.h"
#include "functions/context/poisson.h"
#include "functions/scalar.h"
#include "plan/calls.h"

// The operators that keep their input's columns.
namespace skiff {
namespace {
/// The plan with `missing` carried up through its projections, from wherever they are last held.
PlanPtr expose(const PlanPtr& plan, Attributes missing, const Aggregation* aggregation) {
  const ColumnSet present = ids_of(plan->output);
  std::erase_if(missing, [&](const Attribute& column) { return present.contains(column.id); });
  if (missing.empty()) return plan;
  if (plan->is<Aggregate>()) return aggregation ? aggregation->plan() : plan;
  if (plan->is<Join>() || plan->is<Union>() || plan->is<Expand>()) return plan;
  const PlanPtr reopened =
      map_plans(plan, [&](const PlanPtr& input) { return expose(input, missing, aggregation); });
  const auto* project = reopened->as<Project>();
  if (!project) return reopened;
  Project wider = *project;
  for (const Attribute& column : project->input->output) {
    if (std::ranges::contains(missing, column.id, &Attribute::id))
      wider.columns.push_back({column, make_column(column)});
  }
  return make_plan(std::move(wider));
}

/// Makes resolved `exprs` computable over the plan that it returns, though they may use columns that `input`
/// has dropped and aggregates that it has not asked for.
PlanPtr reach_for(const Relation& input, Exprs& exprs, const Analysis& analysis) {
  Aggregation* aggregation = nullptr;
  ColumnSet visible = ids_of(input.plan->output);
  for (const ScopePtr& outer : analysis.outer) {
    for (const Column& column : outer->columns) visible.insert(column.attribute().id);
  }
  const auto needs_more = [&](const ExprPtr& expr) {
    return has_aggregate(expr) || !reads_only(expr, visible);
  };
  if (std::ranges::none_of(exprs, needs_more)) return input.plan;
  for (const Scope* scope = input.scope.get(); scope && !aggregation; scope = scope->below.get())
    aggregation = scope->aggregation.get();
  Attributes missing;
  for (ExprPtr& expr : exprs) {
    if (aggregation) {
      expr = aggregation->rewrite(
          expr, [&](const Attribute& column) { throw_unresolved_column({column.name}, input.columns()); });
    }
    for (const Attribute& column : free_columns(expr)) {
      if (!visible.contains(column.id)) missing.push_back(column);
    }
  }
  return expose(input.plan, std::move(missing), aggregation);
}

ExpressionResolver reaching_resolver(const Relation& input, Analysis& analysis) {
  return {analysis, input.scope, ExpressionResolver::Reach::kBelow};
}

Relation filter(const Relation& input, const ExprPtr& condition, Analysis& analysis) {
  Exprs exprs{require_boolean(condition, "DATATYPE_MISMATCH.FILTER_NOT_BOOLEAN", analysis.settings)};
  PlanPtr plan = reach_for(input, exprs, analysis);
  if (has_aggregate(exprs[0]))
    throw_analysis("INVALID_WHERE_CONDITION", "WHERE cannot hold an aggregate function; HAVING can.");
  plan = extract_windows(plan, exprs);
  return {make_plan(Filter{plan, exprs[0]}), input.scope};
}

/// Whether the name is one of the query's own columns, and not of an enclosing query's.
bool offers(const Relation& input, const ExprPtr& name, ExpressionResolver::Reach reach,
            const Analysis& analysis) {
  Analysis own{analysis.catalog, analysis.settings};
  try {
    ExpressionResolver(own, input.scope, reach).resolve(name);
    return true;
  } catch (const SparkError& error) {
    if (!error.condition().starts_with("UNRESOLVED_COLUMN")) throw;
    return false;
  }
}

/// Resolves `keys` in place, and returns the plan that they read.
PlanPtr resolve_keys(const Relation& input, SortKeys& keys, bool ordinals, ExpressionResolver::Reach reach,
                     Analysis& analysis) {
  ExpressionResolver resolver(analysis, input.scope, reach);
  const auto* only = ordinals && keys.size() == 1 ? keys[0].expr->as<UnresolvedName>() : nullptr;
  Exprs exprs;
  if (only && only->parts.size() == 1 && ascii_lower(only->parts[0]) == "all" &&
      !offers(input, keys[0].expr, reach, analysis)) {
    exprs = references(input.columns());
    keys.assign(exprs.size(), SortKey(keys[0]));
  }
  for (size_t i = exprs.size(); i < keys.size(); ++i) {
    const auto* literal = keys[i].expr->as<Literal>();
    if (!ordinals || !literal || !literal->value.type().is(TypeId::kInt) || literal->value.is_null()) {
      exprs.push_back(resolver.resolve(keys[i].expr));
      continue;
    }
    const int64_t position = literal->value.as_long();
    if (position < 1 || position > std::ssize(input.columns()))
      throw_analysis("ORDER_BY_POS_OUT_OF_RANGE", str_cat("ORDER BY ", position, " is not among the ",
                                                          input.columns().size(), " columns."));
    exprs.push_back(input.columns()[position - 1].reference);
  }
  PlanPtr plan = reach_for(input, exprs, analysis);
  plan = extract_windows(plan, exprs);
  for (size_t i = 0; i < keys.size(); ++i) {
    refuse_pending(exprs[i], "ORDER BY");
    // Above an aggregation Spark takes one that is a grouping key.
    if (any_expr(exprs[i],
                 [](const Expr& expr) {
                   return expr.is<Subquery>() && expr.as<Subquery>()->kind != SubqueryKind::kScalar;
                 }) &&
        !input.scope->aggregation) {
      throw_analysis("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.UNSUPPORTED_IN_EXISTS_SUBQUERY",
                     "ORDER BY takes no IN or EXISTS subquery.");
    }
    require_orderable("order by", exprs[i]->type);
    keys[i].expr = exprs[i];
  }
  return plan;
}

int64_t row_count(const ExprPtr& expr, std::string_view clause, const Relation& input, Analysis& analysis) {
  const auto count = ExpressionResolver(analysis, input.scope).resolve_constant(expr);
  std::string_view fault = "IS_NEGATIVE";
  if (!count) {
    fault = "IS_UNFOLDABLE";
  } else if (!count->type().is(TypeId::kInt)) {
    fault = "DATA_TYPE";
  } else if (count->is_null()) {
    fault = "IS_NULL";
  } else if (count->as_long() >= 0) {
    return count->as_long();
  }
  throw_analysis(str_cat("INVALID_LIMIT_LIKE_EXPRESSION.", fault),
                 str_cat(clause, " must be a constant int of 0 or more."));
}

Relation repartition(const Relation& input, UnresolvedRepartition node, Analysis& analysis) {
  const SqlSettings& settings = analysis.settings;
  const int32_t count = node.count.value_or(settings.shuffle_partitions);
  if (count < 1)
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     str_cat("The number of partitions must be positive, not ", count, '.'));
  const PlanPtr plan = resolve_keys(input, node.keys, false, ExpressionResolver::Reach::kBelow, analysis);
  if (node.partitioning == Partitioning::kById && node.keys.empty())
    node.partitioning = Partitioning::kRoundRobin;
  if (node.partitioning == Partitioning::kById) {
    Exprs keys;
    for (const SortKey& key : node.keys) keys.push_back(key.expr);
    if (node.keys_are_ids && !keys[0]->type.is(TypeId::kInt))
      throw_mismatch("repartitionById", "UNEXPECTED_INPUT_TYPE", "a partition's id must be an int");
    const ExprPtr id = node.keys_are_ids
                           ? make_coalesce({keys[0], make_literal(Value::of_int(0))}, TypeId::kInt)
                           : make_scalar_call("hash", keys, settings);
    node.keys = {{make_scalar_call("pmod", {id, make_literal(Value::of_int(count))}, settings)}};
  }
  return {make_plan(Repartition{plan, node.partitioning, count, std::move(node.keys)}), input.scope};
}
}  // namespace

Relation resolve(const UnresolvedFilter& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  const ExprPtr condition = reaching_resolver(input, analysis).resolve(node.condition);
  if (has_window(condition))
    throw_analysis("WINDOW_FUNCTION_NOT_ALLOWED_IN_CLAUSE", "WHERE cannot hold a window function.");
  return filter(input, condition, analysis);
}

Relation qualify(const Relation& input, const ExprPtr& written, bool selects_windows, Analysis& analysis) {
  const ExprPtr condition = reaching_resolver(input, analysis).resolve(written);
  if (!selects_windows && !has_window(condition))
    throw_analysis("QUALIFY_REQUIRES_WINDOW_FUNCTION",
                   "QUALIFY needs a window function, in it or in the SELECT.");
  if (has_aggregate(condition) && !has_window(condition))
    throw_analysis("QUALIFY_AGGREGATE_NOT_ALLOWED", "QUALIFY cannot hold an aggregate function; HAVING can.");
  return filter(input, condition, analysis);
}

Relation resolve(const UnresolvedSort& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  SortKeys keys = node.keys;
  const PlanPtr plan = resolve_keys(input, keys, node.ordinals, ExpressionResolver::Reach::kSort, analysis);
  return {make_plan(Sort{plan, std::move(keys), node.global}), input.scope};
}

Relation resolve(const UnresolvedLimit& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  Limit limit{input.plan, std::nullopt};
  if (node.count) limit.count = row_count(node.count, "LIMIT", input, analysis);
  if (node.offset) limit.offset = row_count(node.offset, "OFFSET", input, analysis);
  return {make_plan(std::move(limit)), input.scope};
}

Relation resolve(const UnresolvedTail& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  const int64_t count =
      row_count(make_literal(Value::of_integer(TypeId::kInt, node.count)), "`tail`", input, analysis);
  return {make_plan(Tail{input.plan, count}), input.scope};
}

Relation resolve(const UnresolvedRepartition& node, Analysis& analysis) {
  return repartition(resolve(node.input, analysis), node, analysis);
}

Relation resolve(const UnresolvedSample& node, Analysis& analysis) {
  constexpr double kRoundingSlack = 1e-6;
  constexpr double kMaxRepeats = 1e6;
  const double fraction = node.upper - node.lower;
  if (!(fraction >= -kRoundingSlack &&
        fraction <= (node.with_replacement ? kMaxRepeats : 1 + kRoundingSlack))) {
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     "A sample's fraction must be from 0 to 1, or with replacement to a million.");
  }
  const Relation input = resolve(node.input, analysis);
  if (node.with_replacement) {
    const NamedExpr copies = name_expr("copies", make_call(poisson_counts(fraction, node.seed), {}));
    const ExprPtr list = make_scalar_call(
        "array_repeat", {make_literal(Value::of_int(0)), make_column(copies.column)}, analysis.settings);
    return {make_plan(Explode{extend(input.plan, {copies}), list, new_attribute("pos", TypeId::kInt),
                              new_attribute("copy", TypeId::kInt)}),
            input.scope};
  }
  const NamedExpr draw = name_expr(
      "draw", make_scalar_call("rand", {make_literal(Value::of_long(node.seed))}, analysis.settings));
  const auto bound = [&](CompareOp op, double limit) {
    return make_compare(op, make_column(draw.column), make_literal(Value::of_real(TypeId::kDouble, limit)));
  };
  const ExprPtr kept =
      make_and({bound(CompareOp::kGreaterEqual, node.lower), bound(CompareOp::kLess, node.upper)});
  return {make_plan(Filter{extend(input.plan, {draw}), kept}), input.scope};
}

/// Only the hints that set partitions can change what a program sees; the others are advice on speed.
Relation resolve(const UnresolvedHint& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  const std::string name = ascii_lower(node.name);
  if (name == "limit all") return {without_recursion_row_limits(input.plan), input.scope};
  if (name != "coalesce" && name != "repartition" && name != "repartition_by_range") return input;
  UnresolvedRepartition request{nullptr, name == "repartition" ? Partitioning::kById : Partitioning::kRange};
  if (name == "coalesce") request.partitioning = Partitioning::kCoalesce;
  for (const ExprPtr& parameter : node.parameters) {
    const auto* literal = parameter->as<Literal>();
    if (literal && parameter->type.is_integral()) {
      request.count = static_cast<int32_t>(literal->value.as_long());
    } else {
      request.keys.push_back({literal ? make_expr(UnresolvedName{{literal->value.bytes()}}) : parameter});
    }
  }
  return repartition(input, std::move(request), analysis);
}
}  // namespace skiff
