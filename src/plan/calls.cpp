#include "plan/calls.h"

#include <algorithm>
#include <tuple>

#include "functions/aggregate/families.h"
#include "functions/scalar.h"
#include "plan/collations.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "types/decimal.h"
#include "vector/builder.h"

namespace skiff {
namespace {
/// Calls nested deeper than this are left to the optimizer, which keeps binding linear in a long chain.
constexpr int kMaxFoldDepth = 16;

bool is_constant_call(const Expr& expr, int depth) {
  const auto* call = expr.as<Call>();
  if (!call) return expr.is<Literal>();
  return depth < kMaxFoldDepth && call->function->deterministic &&
         std::ranges::all_of(
             call->arguments, [&](const ExprPtr& child) { return is_constant_call(*child, depth + 1); });
}

Value run_constant_call(const Expr& expr) {
  if (const auto* literal = expr.as<Literal>()) return literal->value;
  const Call& call = *expr.as<Call>();
  std::vector<VectorPtr> arguments;
  for (const ExprPtr& child : call.arguments) {
    const Value value = run_constant_call(*child);
    arguments.push_back(vector_of(child->type, {&value, 1}));
  }
  std::shared_ptr<void> state;
  return value_at(
      *call.function->kernel({.arguments = arguments, .rows = 1, .type = expr.type, .state = &state}), 0);
}

Argument describe(const Expr& expr) {
  Argument argument{expr.type, expr.nullable};
  if (const auto* reference = expr.as<ColumnRef>()) argument.column_name = reference->column.name;
  if (const auto* field = expr.as<GetField>())
    argument.column_name = field->child->type.fields()[field->index].name;
  try {
    if (is_constant_call(expr, 0)) argument.constant = run_constant_call(expr);
  } catch (const SparkError&) {
    argument.constant.reset();  // It fails again when a row needs it, which may be never.
  }
  return argument;
}

/// A plain value in a lambda's place.
ExprPtr lambda_ignoring(const std::vector<Field>& parameters, const ExprPtr& body) {
  Attributes attributes;
  for (const Field& parameter : parameters)
    attributes.push_back(new_attribute("", parameter.type, parameter.nullable));
  return make_expr(Lambda{attributes, body}, body->type, body->nullable);
}

void check_argument_count(const CallRequest& request, const FunctionEntry& entry) {
  const auto given = static_cast<int>(request.arguments.size() - request.within_group.size());
  if (given >= entry.min_arguments && given <= entry.max_arguments) return;
  std::string wanted = str_cat(entry.min_arguments);
  if (entry.max_arguments != entry.min_arguments)
    wanted +=
        entry.max_arguments == FunctionEntry::kAnyNumber ? " or more" : str_cat(" to ", entry.max_arguments);
  throw_argument_count(request.name, wanted, given);
}

/// With DISTINCT, `listagg` can only be ordered by the values themselves, and only if equal texts mean equal
/// values.
void check_distinct_order(const CallRequest& request) {
  const ExprPtr& value = request.arguments[0];
  const ExprPtr& key = request.arguments.back();
  const auto* cast = value->as<Call>();
  const bool is_cast = cast && cast->function->name == "cast" && equal(cast->arguments[0], key);
  if (request.within_group.size() > 1 || (!is_cast && !equal(value, key)))
    throw_within_group(request.name, "MISMATCH_WITH_DISTINCT_INPUT",
                       "with DISTINCT must order by its argument");
  const bool recollated =
      is_cast && (key->type.collation() != kBinaryCollation || value->type.collation() != kBinaryCollation);
  if (key->type.is_floating() || key->type.is(TypeId::kTimestamp) || recollated)
    throw_within_group(
        request.name, "MISMATCH_WITH_DISTINCT_INPUT_UNSAFE_CAST",
        str_cat("with DISTINCT cannot order by ", key->type.sql(), ", whose values and texts differ"));
}

Exprs cast_arguments(CallRequest& request, const Signature& function, const SqlSettings& settings) {
  Exprs arguments = std::move(request.arguments);
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i]) {
      throw SparkError(ErrorKind::kAnalysis, "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                       str_cat("Argument ", i + 1, " of `", request.name, "` cannot be a lambda."));
    }
    if (i >= function.argument_types.size()) continue;
    const auto* lambda = arguments[i]->as<Lambda>();
    const ExprPtr cast = make_cast(lambda ? lambda->body : arguments[i], function.argument_types[i],
                                   default_cast_mode(settings), settings, request.origin);
    arguments[i] = lambda ? make_expr(Lambda{lambda->parameters, cast}, cast->type, cast->nullable) : cast;
  }
  return arguments;
}

[[noreturn]] void throw_no_such_cast(const Type& from, const Type& to, CastMode mode) {
  std::string_view sub_condition = "CAST_WITHOUT_SUGGESTION";
  std::string_view advice;
  if (mode != CastMode::kTry &&
      ((from.is_numeric() && to.is(TypeId::kDate)) || (from.is(TypeId::kDate) && to.is_numeric()))) {
    sub_condition = "CAST_WITH_FUNC_SUGGESTION";
    advice = "; see `unix_date` and `date_from_unix_date`";
  } else if (mode == CastMode::kAnsi && can_cast(from, to, CastMode::kLegacy)) {
    sub_condition = "CAST_WITH_CONF_SUGGESTION";
    advice = " unless \"spark.sql.ansi.enabled\" is false";
  }
  throw_mismatch("cast", sub_condition,
                 str_cat("cannot cast \"", from.sql(), "\" to \"", to.sql(), '"', advice));
}
}  // namespace

ExprPtr make_cast(const ExprPtr& child, const Type& type, CastMode mode, const SqlSettings& settings,
                  OriginPtr origin) {
  if (child->type == type) return child;
  if (!can_cast(child->type, type, mode)) throw_no_such_cast(child->type, type, mode);
  if (child->type.is(TypeId::kString) && is_datetime(type)) {
    const auto special = cast_special_datetime(describe(*child).constant.value_or(Value()), type, settings);
    if (special) return make_expr(Literal{*special}, type, true);
  }
  CastKernel cast = make_cast_kernel(child->type, type, mode, settings);
  auto function = std::make_shared<ScalarFunction>();
  function->name = "cast";
  function->argument_types = {child->type};
  function->type = mode == CastMode::kTry ? type.as_nullable() : type;
  function->nullable = child->nullable || cast.can_give_null;
  if (mode != CastMode::kAnsi) function->variant = mode == CastMode::kTry ? "try" : "legacy";
  if (contains_type(child->type, TypeId::kTimestamp) || contains_type(type, TypeId::kTimestamp))
    function->variant += settings.time_zone;
  function->kernel = std::move(cast.kernel);
  function->can_raise = cast.can_raise;
  function->accepts_narrow = true;
  return make_call(std::move(function), {child}, std::move(origin));
}

namespace {
ExprPtr bind_call(CallRequest request, const SqlSettings& settings) {
  const FunctionEntry* entry = FunctionRegistry::builtin().find(request.name);
  SKIFF_CHECK(entry);
  check_argument_count(request, *entry);
  Exprs& exprs = request.arguments;
  if (is_arithmetic(request.name) && exprs[0] && exprs[1]) narrow_integer_literals(exprs[0], exprs[1]);
  std::vector<Argument> arguments;
  for (size_t i = 0; i < exprs.size(); ++i) {
    const auto bind_lambda = [&, i](const std::vector<Field>& parameters) {
      exprs[i] = exprs[i] ? lambda_ignoring(parameters, exprs[i]) : request.resolve_lambda(i, parameters);
      return Argument{exprs[i]->type, exprs[i]->nullable};
    };
    const bool plain = exprs[i] && lambda_parameter_count(request.name, i) == 0;
    arguments.push_back(plain ? describe(*exprs[i]) : Argument{.bind_lambda = bind_lambda});
  }
  const CallSite call{request.name,         arguments,       settings, request.ignore_nulls,
                      request.within_group, request.distinct};
  if (const auto* bind = std::get_if<ScalarBinder>(&entry->binder)) {
    const auto function = std::make_shared<const ScalarFunction>((*bind)(call));
    return make_call(function, cast_arguments(request, *function, settings), request.origin);
  }
  if (const auto* bind = std::get_if<AggregateBinder>(&entry->binder)) {
    const auto function = std::make_shared<const AggregateFunction>((*bind)(call));
    if (request.distinct && !request.within_group.empty()) check_distinct_order(request);
    return make_expr(AggregateCall{function, cast_arguments(request, *function, settings)}, function->type,
                     function->nullable, request.origin);
  }
  const auto function = std::make_shared<const WindowFunction>(std::get<WindowBinder>(entry->binder)(call));
  return make_expr(WindowCall{nullptr, function, cast_arguments(request, *function, settings)},
                   function->type, function->nullable, request.origin);
}

}  // namespace

ExprPtr make_function_call(CallRequest request, const SqlSettings& settings) {
  if (involves_collations(request, settings))
    return bind_with_collations(std::move(request), settings, bind_call);
  return bind_call(std::move(request), settings);
}

ExprPtr make_scalar_call(std::string_view name, Exprs arguments, const SqlSettings& settings,
                         OriginPtr origin) {
  return make_function_call({name, std::move(arguments), std::move(origin)}, settings);
}

ExprPtr make_aggregate_call(std::string_view name, Exprs arguments, const SqlSettings& settings) {
  return make_function_call({name, std::move(arguments)}, settings);
}

ExprPtr make_window_call(std::string_view name, Exprs arguments, const SqlSettings& settings) {
  return make_function_call({name, std::move(arguments)}, settings);
}

size_t lambda_parameter_count(std::string_view function, size_t index) {
  static constexpr std::tuple<std::string_view, size_t, size_t> kLambdas[] = {
      {"transform", 1, 1},  {"filter", 1, 1},       {"exists", 1, 1},         {"forall", 1, 1},
      {"array_sort", 1, 2}, {"map_filter", 1, 2},   {"transform_keys", 1, 2}, {"transform_values", 1, 2},
      {"zip_with", 2, 2},   {"map_zip_with", 2, 3}, {"aggregate", 2, 2},      {"aggregate", 3, 1},
      {"reduce", 2, 2},     {"reduce", 3, 1}};
  for (const auto& [name, place, count] : kLambdas) {
    if (name == function && place == index) return count;
  }
  return 0;
}

bool is_arithmetic(std::string_view name) {
  constexpr std::string_view kNames[] = {
      "+",          "-",      "*", "/", "%", "mod", "div", "pmod", "try_add", "try_subtract", "try_multiply",
      "try_divide", "try_mod"};
  return std::ranges::contains(kNames, name);
}

void narrow_integer_literals(ExprPtr& left, ExprPtr& right) {
  const auto narrow = [](ExprPtr& expr, const Type& other) {
    const auto* literal = expr->as<Literal>();
    if (!literal || literal->value.is_null() || !other.is(TypeId::kDecimal)) return;
    if (!expr->type.is_integral() || expr->type.is(TypeId::kByte)) return;
    const Int128 value = literal->value.integer();
    expr = make_literal(Value::of_integer(Type::decimal(count_digits(value), 0), value));
  };
  narrow(left, right->type);
  narrow(right, left->type);
}
}  // namespace skiff
