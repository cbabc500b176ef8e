#include "casts/conversion.h"

#include <cmath>

#include "errors/spark_error.h"
#include "types/value_text.h"

namespace skiff {
namespace {
OnBadRow raise_cast_error(const Conversion& conversion, ErrorKind kind, std::string_view condition,
                          std::string_view value_key, std::string_view reason) {
  if (conversion.mode != CastMode::kAnsi) return {};
  return [=](std::span<const Value> values) {
    const std::string value = to_sql(values[0], *conversion.zone);
    const std::string from = str_cat('"', conversion.from.sql(), '"');
    const std::string to = str_cat('"', conversion.to.sql(), '"');
    throw SparkError(kind, condition,
                     str_cat("Cannot cast ", value, " from ", from, " to ", to, ": ", reason,
                             ". `try_cast` gives NULL for such values."),
                     {{std::string(value_key), value},
                      {"sourceType", from},
                      {"targetType", to},
                      {"ansiConfig", "\"spark.sql.ansi.enabled\""}});
  };
}
}  // namespace

OnBadRow Conversion::on_malformed() const {
  ErrorKind kind = to.is_numeric() ? ErrorKind::kNumberFormat : ErrorKind::kDateTime;
  if (to.is(TypeId::kBoolean)) kind = ErrorKind::kRuntime;
  return raise_cast_error(*this, kind, "CAST_INVALID_INPUT", "expression", "it is malformed");
}

OnBadRow Conversion::on_overflow() const {
  return raise_cast_error(*this, ErrorKind::kArithmetic, "CAST_OVERFLOW", "value", "it is out of range");
}

OnBadRow Conversion::on_too_many_digits() const {
  if (mode != CastMode::kAnsi) return {};
  return [type = to](std::span<const Value> values) {
    const Value& value = values[0];
    if (!std::isfinite(value.real())) return;  // Spark gives null for these in every mode.
    throw_too_many_digits(value.type().is_floating()
                              ? to_sql(value)
                              : format_integer_slot(value.integer(), value.type(), TimeZone::utc()),
                          type);
  };
}

int64_t saturate_to_long(double value) {
  if (std::isnan(value)) return 0;
  if (value >= 0x1p63) return INT64_MAX;
  return value <= -0x1p63 ? INT64_MIN : static_cast<int64_t>(value);
}

void throw_too_many_digits(const std::string& value, const Type& type) {
  throw SparkError(ErrorKind::kArithmetic, "NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION",
                   str_cat(value, " has too many digits for ", type.sql(),
                           ". With \"spark.sql.ansi.enabled\" set to false it becomes NULL."),
                   {{"value", value},
                    {"precision", str_cat(type.precision())},
                    {"scale", str_cat(type.scale())},
                    {"config", "\"spark.sql.ansi.enabled\""}});
}
}  // namespace skiff
