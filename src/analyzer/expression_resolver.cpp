#include "analyzer/expression_resolver.h"

#include <algorithm>

#include "analyzer/aggregation.h"
#include "analyzer/generators.h"
#include "analyzer/named_arguments.h"
#include "analyzer/operators.h"
#include "analyzer/pending.h"
#include "analyzer/store_assignment.h"
#include "analyzer/structs.h"
#include "analyzer/windows.h"
#include "casts/coercion.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/calls.h"
#include "plan/collations.h"
#include "plan/python.h"
#include "plan/rewrite.h"
#include "types/collation.h"

namespace skiff {
namespace {
CastMode cast_mode(UnresolvedCast::Mode mode, const SqlSettings& settings) {
  using enum UnresolvedCast::Mode;
  if (mode == kSession) return default_cast_mode(settings);
  if (mode == kTry) return CastMode::kTry;
  return mode == kAnsi ? CastMode::kAnsi : CastMode::kLegacy;
}

void refuse_clause(bool present, std::string_view function, std::string_view clause) {
  if (present) {
    throw_analysis("INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                   str_cat('`', function, "` does not take ", clause, '.'));
  }
}

/// Binders see the value of a literal or of calls on literals. This gives them that of a CASE or the like.
ExprPtr folded(const ExprPtr& expr) {
  if (!expr || expr->is<Call>() || expr->is<Literal>() || has_pending(expr) || !is_foldable(expr) ||
      expr->type.collation() != kBinaryCollation)
    return expr;
  try {
    return make_expr(Literal{evaluate_constant(expr)}, expr->type, expr->nullable);
  } catch (const SparkError&) {
    return expr;
  }
}

std::vector<ParameterSlot> slots_of(const FunctionEntry* entry) {
  std::vector<ParameterSlot> slots;
  for (const NamedParameter& parameter : entry ? entry->parameters : std::vector<NamedParameter>())
    slots.push_back(
        {std::string(parameter.name), parameter.by_default ? make_literal(*parameter.by_default) : nullptr});
  return slots;
}
}  // namespace

ExprPtr ExpressionResolver::resolve(const ExprPtr& expr) try {
  ExprPtr resolved = reach_ != Reach::kNone && (expr->is<UnresolvedName>() || expr->is<UnresolvedExtract>())
                         ? resolve_part(expr)
                         : resolve_node(expr);
  if (!expr->is<Literal>()) spellings_.types[expr.get()] = resolved->type;
  return resolved;
} catch (SparkError& error) {
  error.at(expr->origin);
  throw;
}

ExprPtr ExpressionResolver::resolve_part(const ExprPtr& expr) try {
  return resolve_node(expr);
} catch (const SparkError& error) {
  const ExprPtr* root = &expr;
  while ((*root)->is<UnresolvedExtract>()) root = &(*root)->as<UnresolvedExtract>()->child;
  const bool lacks_part =
      error.condition() == "INVALID_EXTRACT_BASE_FIELD_TYPE" || error.condition() == "FIELD_NOT_FOUND";
  if (!lacks_part || !(*root)->is<UnresolvedName>() || passed_over_) throw;
  passed_over_ = find(*(*root)->as<UnresolvedName>()).column;
  ExprPtr other = find(*(*root)->as<UnresolvedName>()).column ? resolve_node(expr) : nullptr;
  passed_over_ = nullptr;
  if (!other) throw;
  return other;
}

Exprs ExpressionResolver::resolve_all(const Exprs& exprs) {
  Exprs resolved;
  for (const ExprPtr& expr : exprs) {
    if (const auto* star = expr->as<UnresolvedStar>()) {
      for (const Item& item : expand(*star)) resolved.push_back(item.expr);
    } else {
      resolved.push_back(resolve(expr));
    }
  }
  return resolved;
}

ExprPtr ExpressionResolver::resolve_node(const ExprPtr& expr) {
  if (expr->is<Literal>())
    return settings().default_collation == kBinaryCollation ? expr
                                                            : recollate(expr, settings().default_collation);
  if (expr->is<UnresolvedName>()) return resolve_name(expr);
  const auto* over = expr->as<UnresolvedWindow>();
  if (const ExprPtr python = as_python_call(over ? over->function : expr))
    return resolve_python(over ? over->function : expr, *python->as<PythonCall>(),
                          over ? &over->spec : nullptr);
  if (const auto* call = expr->as<UnresolvedCall>()) {
    if (ExprPtr inlined = resolve_routine_call(expr)) return inlined;
    if (const ExprPtr positional = by_position(*call, expr->origin)) {
      ExprPtr resolved = resolve(positional);
      spellings_.texts[expr.get()] = column_name(positional, spellings_, settings());
      return resolved;
    }
    ExprPtr resolved = resolve_call(*call, expr->origin);
    if (!resolved->is<WindowCall>()) return resolved;
    throw_analysis("WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
                   str_cat('`', call->name, "` needs an OVER clause."));
  }
  if (const auto* cast = expr->as<UnresolvedCast>()) {
    const ExprPtr child = resolve(cast->child);
    // A cast that changes nothing still makes a literal a plain value of its type.
    const Type target = with_default_collation(cast->target, settings().default_collation);
    if (child->is<Literal>() && child->type == target)
      return make_expr(Coalesce{{child}}, child->type, child->nullable);
    return make_cast(child, target, cast_mode(cast->mode, settings()), settings(), expr->origin);
  }
  if (const auto* alias = expr->as<UnresolvedAlias>()) return resolve(alias->child);
  if (const auto* extract = expr->as<UnresolvedExtract>()) {
    const ExprPtr child = resolve(extract->child);
    return make_extract(child, resolve(extract->key), settings(), expr->origin);
  }
  if (over) return resolve_window(*over, *this);
  if (const auto* subquery = expr->as<UnresolvedSubquery>()) {
    const ptrdiff_t earlier = std::ssize(analysis_.outer_names);
    ExprPtr resolved = resolve_subquery(*subquery);
    const NameParts outer_names(analysis_.outer_names.begin() + earlier, analysis_.outer_names.end());
    spellings_.texts[expr.get()] = subquery_name(*subquery, outer_names, spellings_, settings());
    return resolved;
  }
  if (expr->is<UnresolvedStar>())
    throw_analysis("INVALID_USAGE_OF_STAR_OR_REGEX", "`*` cannot be used here.");
  if (expr->is<UnresolvedLambda>())
    throw_analysis("INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", "A lambda cannot be used here.");
  if (expr->is<NamedArgument>())
    throw_analysis("NAMED_PARAMETERS_NOT_SUPPORTED", "This function takes its arguments by position only.");
  throw unsupported(expr->kind());
}

Item ExpressionResolver::resolve_item(const ExprPtr& expr) {
  Item item{resolve(expr), {}};
  const auto* alias = expr->as<UnresolvedAlias>();
  if (alias && alias->names.size() != 1)
    throw_analysis("MULTI_ALIAS_WITHOUT_GENERATOR",
                   "Only a generator such as `explode` takes several aliases.");
  item.name = alias ? alias->names[0] : column_name(expr, spellings_, settings());
  if (const auto* reference = item.expr->as<ColumnRef>()) item.metadata = reference->column.metadata;
  if (const auto* field = item.expr->as<GetField>())
    item.metadata = field->child->type.fields()[field->index].metadata;
  if (alias && alias->metadata) item.metadata = *alias->metadata;
  if (const auto* name = expr->as<UnresolvedName>(); name && item.expr->is<ColumnRef>())
    item.source = *find(*name).column;
  return item;
}

std::optional<Value> ExpressionResolver::resolve_constant(const ExprPtr& expr) {
  const ExprPtr resolved = resolve(expr);
  if (has_pending(resolved) || !is_foldable(resolved)) return std::nullopt;
  return evaluate_constant(resolved);
}

std::vector<Item> ExpressionResolver::resolve_arguments(const UnresolvedCall& call, std::string_view name) {
  if (name == "count" && call.arguments.empty()) {
    if (settings().flag("spark.sql.legacy.allowParameterlessCount")) return {{make_literal(Value()), {}}};
    throw_analysis("WRONG_NUM_ARGS.WITH_SUGGESTION", "`count` needs an argument; `count(*)` counts rows.");
  }
  std::vector<Item> items;
  for (const ExprPtr& argument : call.arguments) {
    if (const auto* star = argument->as<UnresolvedStar>()) {
      if (name == "count" && call.arguments.size() == 1 && !call.distinct && star->target.empty() &&
          !star->plan_id && star->pattern.empty())
        return {{make_literal(Value::of_int(1)), {}}};
      const std::vector<Item> columns = expand(*star);
      if (name == "count" && call.arguments.size() == 1 && !call.distinct && star->target.size() == 1 &&
          !columns.empty() && columns[0].source &&
          !settings().flag("spark.sql.legacy.allowStarWithSingleTableIdentifierInCount")) {
        throw_analysis("INVALID_USAGE_OF_STAR_WITH_TABLE_IDENTIFIER_IN_COUNT",
                       "`count(table.*)` is unclear: write `count(*)`, or list the columns.");
      }
      spellings_.texts[argument.get()] = str_join(columns, ", ", [](const Item& item) { return item.name; });
      items.insert(items.end(), columns.begin(), columns.end());
    } else if (argument->is<UnresolvedLambda>()) {
      items.emplace_back();
    } else if (name == "struct" && (argument->is<UnresolvedName>() || argument->is<UnresolvedAlias>())) {
      items.push_back(resolve_item(argument));
      if (const auto* parameter = argument->as<UnresolvedName>();
          parameter && items.back().name == "namedlambdavariable()")
        items.back().name = parameter->parts.back();
    } else {
      items.push_back({resolve(argument), str_cat("col", items.size() + 1)});
    }
  }
  return items;
}

ExprPtr ExpressionResolver::by_position(const UnresolvedCall& call, const OriginPtr& origin) {
  const FunctionEntry* entry = FunctionRegistry::builtin().find(ascii_lower(call.name));
  if (!entry || !has_named_arguments(call.arguments) || is_generator(ascii_lower(call.name))) return nullptr;
  UnresolvedCall positional = call;
  positional.arguments = arrange_arguments(call.name, call.arguments, slots_of(entry));
  return rewritten_.emplace_back(make_expr(std::move(positional), {}, true, origin));
}

ExprPtr ExpressionResolver::resolve_call(const UnresolvedCall& call, const OriginPtr& origin) {
  const std::string name = call.name == "(row)" ? "struct" : ascii_lower(call.name);
  if (name == "(shown as)") return resolve(call.arguments[0]);  // The second argument only names the column.
  if (name == "distributed_sequence_id") return row_index(settings());
  const bool lowered = is_lowered(name) || name == "struct";
  const FunctionEntry* entry = lowered ? nullptr : FunctionRegistry::builtin().find(name);
  if (is_generator(name)) {
    throw_analysis("UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS",
                   str_cat('`', name, "` must be a whole item of a SELECT."));
  }
  if (!entry && !lowered) {
    throw_analysis("UNRESOLVED_ROUTINE", str_cat("Skiff has no function named `", call.name, "`."),
                   {{"routineName", '`' + call.name + '`'}});
  }
  const bool aggregate = entry && std::holds_alternative<AggregateBinder>(entry->binder);
  constexpr std::string_view kNullTreating[] = {"first",     "first_value", "last", "last_value",
                                                "any_value", "lag",         "lead", "nth_value"};
  refuse_clause(call.distinct && !aggregate, name, "DISTINCT");
  refuse_clause(call.filter && !aggregate, name, "FILTER");
  refuse_clause(!call.within_group.empty() && !(entry && entry->takes_within_group), name, "WITHIN GROUP");
  refuse_clause(call.ignore_nulls.value_or(false) && !std::ranges::contains(kNullTreating, name), name,
                "IGNORE NULLS");

  const bool was_in_aggregate = in_aggregate_;
  const bool over_group = aggregate && &call != windowed_;
  in_aggregate_ = in_aggregate_ || over_group || name.starts_with("grouping");
  const std::vector<Item> items = resolve_arguments(call, name);
  if (!aggregate) in_aggregate_ = was_in_aggregate;
  if (name == "struct") return make_struct_call(items, settings());
  Exprs arguments;
  const bool is_operator = name.size() == 1 || name == "unary-" || is_arithmetic(name);
  for (const Item& item : items) arguments.push_back(lowered || is_operator ? item.expr : folded(item.expr));
  constexpr std::string_view kComparisons[] = {
      "=", "==", "!=", "<>", "<", "<=", ">", ">=", "<=>", "in", "between"};
  if (std::ranges::contains(kComparisons, name) && !std::ranges::contains(arguments, nullptr))
    pad_compared_chars(arguments);
  if (lowered) return lower_call(name, std::move(arguments), settings(), origin);
  const auto lambda_at = [&](size_t index, const std::vector<Field>& parameters) {
    return resolve_lambda(
        *call.arguments[index + call.arguments.size() - items.size()]->as<UnresolvedLambda>(), parameters);
  };
  CallRequest request{name, std::move(arguments), origin, call.ignore_nulls.value_or(false), lambda_at};
  request.distinct = call.distinct;
  for (const SortKey& key : call.within_group) {
    request.arguments.push_back(resolve(key.expr));
    request.within_group.push_back({key.ascending, key.nulls_first});
  }
  ExprPtr bound = make_function_call(std::move(request), settings());
  if (aggregate) bound = finish_aggregate(call, bound);
  in_aggregate_ = was_in_aggregate;
  return over_group ? hand_to_enclosing_query(bound) : bound;
}

ExprPtr ExpressionResolver::hand_to_enclosing_query(const ExprPtr& aggregate) const {
  if (analysis_.outer.empty() || !analysis_.outer.back()->aggregation) return aggregate;
  const Scope& outer = *analysis_.outer.back();
  const Attributes read = free_columns(aggregate);
  const auto is_outer = [&](const Attribute& attribute) {
    return std::ranges::any_of(outer.columns,
                               [&](const Column& column) { return column.attribute().id == attribute.id; });
  };
  // Only HAVING offers its groups, with the input's names and nothing below them.
  if (outer.below || read.empty() || !std::ranges::all_of(read, is_outer)) return aggregate;
  return outer.aggregation->rewrite(aggregate);
}

ExprPtr ExpressionResolver::resolve_windowed(const UnresolvedCall& call, const OriginPtr& origin) {
  windowed_ = &call;
  return resolve_call(call, origin);
}

ExprPtr ExpressionResolver::finish_aggregate(const UnresolvedCall& call, const ExprPtr& bound) {
  AggregateCall aggregate = *bound->as<AggregateCall>();
  aggregate.distinct = call.distinct;
  if (call.filter) {
    aggregate.filter = resolve(call.filter);
    if (!aggregate.filter->type.is(TypeId::kBoolean))
      throw_analysis("INVALID_AGGREGATE_FILTER.NOT_BOOLEAN", "An aggregate's FILTER must be a boolean.");
    if (has_window(aggregate.filter))
      throw_analysis("INVALID_AGGREGATE_FILTER.CONTAINS_WINDOW_FUNCTION",
                     "An aggregate's FILTER cannot hold a window function.");
    if (has_aggregate(aggregate.filter))
      throw_analysis("INVALID_AGGREGATE_FILTER.CONTAINS_AGGREGATE",
                     "An aggregate's FILTER cannot hold another.");
  }
  return make_expr(std::move(aggregate), bound->type, bound->nullable, bound->origin);
}

ExprPtr ExpressionResolver::resolve_lambda(const UnresolvedLambda& lambda,
                                           const std::vector<Field>& parameters) {
  const size_t given = lambda.parameters.size();
  if (given != parameters.size() && !(given + 1 == parameters.size() && parameters.back().name == "index")) {
    throw_analysis(
        "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
        str_cat("The lambda has ", given, " parameters, but is called with ", parameters.size(), '.'));
  }
  const size_t enclosing = parameters_.size();
  Attributes attributes;
  for (size_t i = 0; i < parameters.size(); ++i) {
    const std::string name = i < given ? lambda.parameters[i] : "";
    if (std::ranges::any_of(attributes,
                            [&](const Attribute& other) { return same_name(other.name, name, settings()); }))
      throw_analysis("INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES",
                     str_cat("The lambda has two parameters named `", name, "`."));
    attributes.push_back(new_attribute(name, parameters[i].type, parameters[i].nullable));
    parameters_.push_back(new_column(attributes.back()));
  }
  const ExprPtr body = resolve(lambda.body);
  parameters_.resize(enclosing);
  if (any_expr(body, [](const Expr& expr) { return expr.is<Subquery>(); }))
    throw_analysis("UNSUPPORTED_SUBQUERY_EXPRESSION_CATEGORY.HIGHER_ORDER_FUNCTION",
                   "A lambda cannot hold a subquery.");
  return make_expr(Lambda{std::move(attributes), body}, body->type, body->nullable);
}

ExprPtr ExpressionResolver::resolve_subquery(const UnresolvedSubquery& subquery) {
  Exprs values = resolve_all(subquery.values);
  ScopePtr offered = scope_;
  if (reach_ == Reach::kHaving)
    offered = std::make_shared<const Scope>(
        Scope{scope_->below->columns, scope_->below->hidden, nullptr, scope_->aggregation});
  const PlanPtr plan = resolve_within(subquery.plan, offered, analysis_).trimmed();
  const Attributes& columns = plan->output;
  if (subquery.kind == SubqueryKind::kExists)
    return make_expr(Subquery{subquery.kind, plan}, TypeId::kBoolean, false);
  if (subquery.kind == SubqueryKind::kScalar) {
    if (columns.size() == 1) return make_expr(Subquery{subquery.kind, plan}, columns[0].type);
    throw_analysis("INVALID_SUBQUERY_EXPRESSION.SCALAR_SUBQUERY_RETURN_MORE_THAN_ONE_OUTPUT_COLUMN",
                   str_cat("A scalar subquery must give one column, not ", columns.size(), '.'));
  }
  if (values.size() == 1 && columns.size() > 1 && values[0]->type.is(TypeId::kStruct)) {
    const ExprPtr row = std::exchange(values, {})[0];
    for (size_t i = 0; i < row->type.fields().size(); ++i) values.push_back(make_get_field(row, i));
  }
  if (values.size() != columns.size())
    throw_mismatch("in", "IN_SUBQUERY_LENGTH_MISMATCH",
                   str_cat(values.size(), " values meet ", columns.size(), " columns"));
  NamedExprs cast_columns = pass_columns(columns);
  bool any_cast = false;
  bool nullable = false;
  for (size_t i = 0; i < values.size(); ++i) {
    unify_compared(values[i], cast_columns[i].expr);
    const Type offered_type = cast_columns[i].expr->type;
    const Type& given = values[i]->type;
    const auto type =
        given.same_shape(offered_type) ? offered_type : common_type(given, offered_type, settings().ansi);
    if (!type)
      throw_mismatch("in", "IN_SUBQUERY_DATA_TYPE_MISMATCH",
                     str_cat(given.sql(), " meets ", columns[i].type.sql()));
    require_orderable("in", *type);
    values[i] = coerce(values[i], *type, settings());
    if (*type != columns[i].type) {
      cast_columns[i] = name_expr(columns[i].name, coerce(cast_columns[i].expr, *type, settings()));
      any_cast = true;
    }
    nullable = nullable || values[i]->nullable || cast_columns[i].column.nullable;
  }
  return make_expr(
      Subquery{subquery.kind, any_cast ? make_plan(Project{plan, cast_columns}) : plan, std::move(values)},
      TypeId::kBoolean, nullable);
}
}  // namespace skiff
