#include "functions/scalar.h"

#include <algorithm>

#include "casts/cast.h"
#include "vector/builder.h"

namespace skiff {
ScalarFunction bind_scalar(const CallSite& call, std::vector<Type> parameters, Type type, Kernel kernel,
                           Trait traits) {
  const auto has = [&](Trait trait) { return (traits & trait) == trait; };
  const bool ansi = call.settings.ansi;
  parameters.resize(call.arguments.size(), parameters.empty() ? Type() : Type(parameters.back()));
  bool nullable = has(kNullable);
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Argument& argument = call.arguments[i];
    if (argument.bind_lambda) continue;
    if (!can_cast_implicitly(argument.type, parameters[i], ansi))
      throw_unexpected_type(call, i, parameters[i].sql());
    nullable = nullable || argument.nullable || cast_may_give_null(argument.type, parameters[i]);
  }
  ScalarFunction function;
  function.argument_types = std::move(parameters);
  function.type = std::move(type);
  function.nullable = nullable && !has(kNeverNull);
  function.variant =
      str_cat(ansi ? "" : "legacy", call.settings.time_zone == "UTC" ? "" : call.settings.time_zone);
  function.kernel = std::move(kernel);
  function.can_raise = has(kRaises);
  function.propagates_null = !has(kSeesNulls);
  function.accepts_narrow = has(kNarrow);
  function.deterministic = !has(kVolatile);
  return function;
}

FunctionEntry fixed(std::string_view description, std::vector<Type> parameters, Type type, Kernel kernel,
                    Trait traits, std::vector<Value> defaults) {
  const auto arity = static_cast<int>(parameters.size());
  const auto optional = static_cast<int>(defaults.size());
  if (optional > 0) kernel = with_defaults(std::move(kernel), arity, std::move(defaults));
  return overloaded(
      description, arity - optional, arity,
      [parameters = std::move(parameters), type = std::move(type), kernel = std::move(kernel),
       traits](const CallSite& call) { return bind_scalar(call, parameters, type, kernel, traits); });
}

FunctionEntry overloaded(std::string_view description, int min_arguments, int max_arguments,
                         ScalarBinder binder) {
  return {min_arguments, max_arguments, description, std::move(binder)};
}

Kernel with_defaults(Kernel kernel, size_t arity, std::vector<Value> defaults) {
  return [kernel = std::move(kernel), arity, defaults = std::move(defaults)](KernelCall call) {
    std::vector<VectorPtr> arguments(call.arguments.begin(), call.arguments.end());
    while (arguments.size() < arity)
      arguments.push_back(constant_of(defaults[defaults.size() - (arity - arguments.size())], call.rows));
    call.arguments = arguments;
    return kernel(call);
  };
}

Kernel constant_kernel(Value value) {
  return [value = std::move(value)](const KernelCall& call) { return constant_of(value, call.rows); };
}

std::vector<Type> types_of(const CallSite& call) {
  std::vector<Type> types;
  for (const Argument& argument : call.arguments) types.push_back(argument.type);
  return types;
}

std::optional<Value> constant_as(const CallSite& call, size_t index, const Type& type) {
  if (index >= call.arguments.size()) return std::nullopt;
  const std::optional<Value>& constant = call.arguments[index].constant;
  if (!constant || !can_cast(constant->type(), type, CastMode::kTry)) return std::nullopt;
  Value value = cast_value(*constant, type, CastMode::kTry, call.settings);
  return value.is_null() ? std::nullopt : std::optional(std::move(value));
}

void throw_not_literal(const CallSite& call, size_t index) {
  throw SparkError(
      ErrorKind::kAnalysis, "NON_FOLDABLE_ARGUMENT",
      str_cat("Argument ", index + 1, " of `", call.name, "` must be a constant of the right type."));
}

const Value& literal_argument(const CallSite& call, size_t index) {
  const std::optional<Value>& constant = call.arguments[index].constant;
  if (!constant) throw_not_literal(call, index);
  return *constant;
}

Type numeric_type(const CallSite& call, size_t index) {
  const Type& type = type_of(call, index);
  if (type.is_numeric()) return type;
  if (!type.is(TypeId::kString) && !type.is(TypeId::kNull)) throw_unexpected_type(call, index, "NUMERIC");
  return TypeId::kDouble;
}

Type common_type_of(const CallSite& call, std::span<const Type> types) {
  if (const auto type = common_type(types, call.settings.ansi)) return *type;
  throw_mismatch(call.name, "DATA_DIFF_TYPES",
                 str_cat("its inputs must be of one type, but are ",
                         str_join(types, ", ", [](const Type& type) { return type.sql(); })));
}

void require_orderable(std::string_view function, const Type& type) {
  if (!is_orderable(type))
    throw_mismatch(function, "INVALID_ORDERING_TYPE",
                   str_cat("values of ", type.sql(), " cannot be compared"));
}

void throw_mismatch(std::string_view function, std::string_view sub_condition, std::string_view message) {
  throw SparkError(ErrorKind::kAnalysis, str_cat("DATATYPE_MISMATCH.", sub_condition),
                   str_cat("The types do not suit `", function, "`: ", message, '.'),
                   {{"functionName", str_cat('`', function, '`')}});
}

void throw_argument_count(std::string_view function, std::string_view wanted, size_t given) {
  throw SparkError(ErrorKind::kAnalysis, "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                   str_cat('`', function, "` takes ", wanted, " arguments, not ", given, '.'),
                   {{"functionName", str_cat('`', function, '`')},
                    {"expectedNum", std::string(wanted)},
                    {"actualNum", str_cat(given)}});
}

void throw_bad_parameter(std::string_view function, std::string_view sub_condition, std::string_view message,
                         ErrorKind kind) {
  throw SparkError(kind, str_cat("INVALID_PARAMETER_VALUE.", sub_condition),
                   str_cat("An argument of `", function, "` is not valid: ", message, '.'),
                   {{"functionName", str_cat('`', function, '`')}});
}

void throw_index_of_zero() {
  throw SparkError(ErrorKind::kRuntime, "INVALID_INDEX_OF_ZERO", "Positions count from 1, or back from -1.");
}

void throw_overflow(std::string_view what) {
  throw SparkError(ErrorKind::kArithmetic, "ARITHMETIC_OVERFLOW", str_cat("The result overflows ", what, '.'),
                   {{"message", "overflow"}, {"config", "\"spark.sql.ansi.enabled\""}});
}
}  // namespace skiff
