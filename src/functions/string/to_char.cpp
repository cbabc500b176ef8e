#include "functions/scalar.h"
#include "functions/string/family.h"
#include "functions/string/number_format.h"
#include "functions/string/writing.h"
#include "types/decimal.h"
#include "types/text_cursor.h"

// Values to and from text in a format that the call names.
namespace skiff {
namespace {
using enum TypeId;

/// A call of another function with the arguments of `call`, or its first few.
ScalarFunction bind_as(std::string_view name, const CallSite& call, size_t arguments) {
  const FunctionEntry& entry = *FunctionRegistry::builtin().find(name);
  return std::get<ScalarBinder>(entry.binder)({name, call.arguments.first(arguments), call.settings});
}

/// Empty for NULL.
std::optional<NumberFormat> number_format_of(const CallSite& call) {
  if (!can_cast_implicitly(type_of(call, 1), kString, call.settings.ansi))
    throw_unexpected_type(call, 1, "STRING");
  if (constant_argument(call, 1).is_null()) return std::nullopt;
  return NumberFormat(constant_as(call, 1, kString).value_or(Value()).bytes());
}

ScalarFunction bind_to_number(const CallSite& call) {
  const std::optional<NumberFormat> format = number_format_of(call);
  if (!format) return bind_scalar(call, {kString}, kDecimal, constant_kernel(Value(kDecimal)));
  const int precision = format->whole_digits() + format->scale();
  if (precision > Type::kMaxPrecision)
    throw SparkError(ErrorKind::kArithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                     str_cat("The number format has ", precision, " digits, and a decimal at most 38."));
  const bool strict = call.name == "to_number";
  const OnBadRow fail = [](std::span<const Value> row) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_FORMAT.MISMATCH_INPUT",
                     str_cat('\'', row[0].bytes(), "' does not fit the format '", row[1].bytes(), "'."));
  };
  return bind_scalar(
      call, {kString}, Type::decimal(precision, format->scale()),
      lift([format = *format](std::string_view text) { return format.parse(text); }, strict ? fail : nullptr),
      strict ? kRaises : kNullable);
}

ScalarFunction bind_binary_to_char(const CallSite& call) {
  if (!type_of(call, 1).is(kString)) throw_not_literal(call, 1);
  const Value& given = literal_argument(call, 1);
  if (given.is_null()) throw_bad_parameter(call.name, "NULL", "the format is NULL", ErrorKind::kAnalysis);
  const std::string format = ascii_lower(trim_blanks(given.bytes()));
  if (format == "utf-8") return bind_as("decode", call, 2);
  if (format == "hex" || format == "base64") return bind_as(format, call, 1);
  throw_bad_parameter(call.name, "BINARY_FORMAT", "a binary's format is 'base64', 'hex' or 'utf-8'",
                      ErrorKind::kAnalysis);
}

ScalarFunction bind_to_char(const CallSite& call) {
  const Type& input = type_of(call, 0);
  if (is_datetime(input) || input.is(kTime)) return bind_as("date_format", call, 2);
  if (input.is(kBinary)) return bind_binary_to_char(call);
  if (!input.is_numeric() && !input.is(kString) && !input.is(kNull))
    throw_unexpected_type(call, 0, "DECIMAL");
  const Type type = input.is_numeric() ? decimal_type_for(input) : Type::decimal(38, 18);
  const std::optional<NumberFormat> format = number_format_of(call);
  if (!format) return bind_scalar(call, {type, kString}, kString, constant_kernel(Value(kString)));
  return bind_scalar(call, {type, kString}, kString,
                     lift_writing([format = *format, scale = type.scale()](std::string& out, Int128 value) {
                       format.print(out, value, scale);
                     }));
}
}  // namespace

void register_to_char(FunctionRegistry& registry) {
  registry.add({"to_number"}, overloaded("The decimal that text spells in a format such as '$9,999.99'.", 2,
                                         2, bind_to_number));
  registry.add({"try_to_number"},
               overloaded("As to_number, with NULL for text that does not fit.", 2, 2, bind_to_number));
  registry.add({"to_char", "to_varchar"},
               overloaded("A number, date, time or binary as text in a format.", 2, 2, bind_to_char));
}
}  // namespace skiff
