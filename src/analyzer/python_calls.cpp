#include <algorithm>

#include "analyzer/expression_resolver.h"
#include "analyzer/operators.h"
#include "analyzer/structs.h"
#include "catalog/catalog.h"
#include "functions/registry.h"
#include "plan/calls.h"
#include "plan/python.h"
#include "plan/unresolved_builders.h"

// Python functions in expressions and over relations. A group reaches Python as an array of its rows, so the
// engine's own aggregation and windows do all the grouping.
namespace skiff {
namespace {
ExprPtr row_of(const Relation& input, const SqlSettings& settings) {
  std::vector<Item> fields;
  for (const Column& column : input.columns()) fields.push_back({column.reference, column.name()});
  return make_struct_call(fields, settings);
}

/// Gives the keys, then the array of each group's rows.
PlanPtr grouped(const Relation& input, const Exprs& keys, Analysis& analysis) {
  Aggregate groups{input.plan};
  for (const ExprPtr& key : ExpressionResolver(analysis, input.scope).resolve_all(keys))
    groups.keys.push_back(name_expr("key", key));
  const ExprPtr rows =
      make_aggregate_call("collect_list", {row_of(input, analysis.settings)}, analysis.settings);
  groups.aggregates = {name_expr("rows", rows)};
  // Without keys too, no rows make no group.
  if (keys.empty()) groups.keys.push_back(name_expr("all", make_literal(Value::of_int(0))));
  return make_plan(std::move(groups));
}
}  // namespace

ExprPtr ExpressionResolver::as_python_call(const ExprPtr& expr) {
  const auto* call = expr->as<UnresolvedCall>();
  if (!call) return expr->is<PythonCall>() ? expr : nullptr;
  const auto function = analysis_.catalog.python_functions().find(call->name);
  if (!function || FunctionRegistry::builtin().find(ascii_lower(call->name))) return nullptr;
  if (call->distinct || call->filter) throw unsupported("DISTINCT and FILTER for a Python function");
  return rewritten_.emplace_back(make_expr(PythonCall{*function, call->arguments}, {}, true, expr->origin));
}

ExprPtr ExpressionResolver::resolve_python(const ExprPtr& written, const PythonCall& call,
                                           const WindowSpec* window) {
  if (window && !call.function.aggregates())
    throw_analysis("UNSUPPORTED_EXPR_FOR_WINDOW", "Only an aggregate or a window function can have OVER.");
  if (!parameters_.empty())
    throw_analysis("UNSUPPORTED_FEATURE.LAMBDA_FUNCTION_WITH_PYTHON_UDF",
                   "A lambda cannot call a Python function.");
  PythonCall resolved{call.function};
  const Exprs values = split_keywords(call.arguments, resolved.keywords);
  if (call.function.aggregates()) {
    ExprPtr rows = call_of("collect_list", {call_of("struct", values)});
    if (window) rows = make_expr(UnresolvedWindow{rows, *window});
    resolved.arguments = {resolve(rewritten_.emplace_back(rows))};
  } else {
    resolved.arguments = resolve_all(values);
  }
  const size_t positional = values.size() - resolved.keywords.size();
  std::vector<std::string> texts;
  for (size_t i = 0; i < values.size(); ++i)
    texts.push_back((i < positional ? "" : resolved.keywords[i - positional] + " => ") +
                    spell(values[i], spellings_, settings()));
  spellings_.texts[written.get()] =
      str_cat(call.function.name, '(', str_join(texts, ", ", std::identity()), ')');
  return make_expr(std::move(resolved), call.function.type, true, written->origin);
}

Relation resolve(const UnresolvedPythonRows& node, Analysis& analysis) {
  const SqlSettings& settings = analysis.settings;
  const Relation first = resolve(node.inputs[0], analysis);
  PlanPtr plan = first.plan;
  Exprs arguments;
  if (node.keys.empty()) {
    arguments = {row_of(first, settings)};
  } else {
    plan = grouped(first, node.keys[0], analysis);
    arguments = make_columns(plan->output);
  }
  if (node.inputs.size() == 2) {
    const PlanPtr other = grouped(resolve(node.inputs[1], analysis), node.keys[1], analysis);
    if (node.keys[0].size() != node.keys[1].size())
      throw SparkError(ErrorKind::kIllegalArgument, "", "Both sides of a cogroup need as many keys.");
    Exprs terms;
    for (size_t i = 0; i + 1 < arguments.size(); ++i) {
      const Exprs pair{arguments[i], make_column(other->output[i])};
      terms.push_back(lower_call("<=>", pair, settings));
      arguments[i] = lower_call("coalesce", pair, settings);
    }
    arguments.push_back(make_column(other->output.back()));
    plan = make_plan(Join{plan, other, JoinKind::kFull, make_and(terms)});
  }
  if (!node.keys.empty() && node.keys[0].empty()) arguments.erase(arguments.begin());
  PythonRows rows{plan, make_expr(PythonCall{node.function, arguments}, node.function.type)};
  for (const Field& field : node.function.type.fields())
    rows.columns.push_back({new_column_id(), field.name, field.type, field.nullable, field.metadata});
  return make_relation(make_plan(std::move(rows)));
}
}  // namespace skiff
