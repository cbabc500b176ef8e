#include <algorithm>
#include <charconv>

#include "casts/conversion.h"
#include "errors/spark_error.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/real_text.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
std::optional<bool> read_boolean(std::string_view text) {
  const std::string word = ascii_lower(trim_blanks(text));
  if (word == "t" || word == "true" || word == "y" || word == "yes" || word == "1") return true;
  if (word == "f" || word == "false" || word == "n" || word == "no" || word == "0") return false;
  return std::nullopt;
}

std::optional<int64_t> read_integer(std::string_view text, Physical target, bool drops_fraction) {
  text = trim_blanks(text);
  if (text.starts_with('+') && !text.substr(1).starts_with('-')) text.remove_prefix(1);
  if (const size_t point = drops_fraction ? text.find('.') : std::string_view::npos;
      point != std::string_view::npos) {
    if (!std::ranges::all_of(text.substr(point + 1), is_ascii_digit)) return std::nullopt;
    text = text.substr(0, point);
    if (text.empty() || text == "-") return 0;
  }
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc{} || end != text.end() || !fits_slot(value, target)) return std::nullopt;
  return value;
}

CastKernel string_to_decimal(const Conversion& conversion) {
  const auto read = [type = conversion.to](std::string_view text) {
    const auto number = parse_decimal(trim_blanks(text));
    const auto value = number ? number->at_scale(type.scale()) : std::nullopt;
    return value && fits_precision(*value, type.precision()) ? value : std::nullopt;
  };
  if (conversion.mode != CastMode::kAnsi) return Conversion::total(lift(read));
  return conversion.checked(lift(read, [conversion](std::span<const Value> values) {
    const std::string& text = values[0].bytes();
    const auto number = parse_decimal(trim_blanks(text));
    if (!number) conversion.on_malformed()(values);
    if (number && number->at_scale(0, Rounding::kDown)) throw_too_many_digits(text, conversion.to);
    throw SparkError(ErrorKind::kArithmetic, "NUMERIC_OUT_OF_SUPPORTED_RANGE",
                     str_cat(text, " has more than 38 digits, which no decimal holds."), {{"value", text}});
  }));
}

CastKernel string_to_interval(const Conversion& conversion) {
  const auto read = [type = conversion.to](std::string_view text) { return parse_ansi_interval(text, type); };
  if (conversion.mode == CastMode::kTry) return Conversion::total(lift(read));
  const auto raise = [type = conversion.to](std::span<const Value> values) {
    throw SparkError(ErrorKind::kIllegalArgument,
                     "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING" +
                         std::string(type.is(TypeId::kDayTimeInterval) ? "_WITH_NOTICE" : ""),
                     str_cat("Cannot read '", values[0].bytes(), "' as ", type.sql(), '.'),
                     {{"input", values[0].bytes()}});
  };
  return {lift(read, raise), true, true};
}
}  // namespace

CastKernel convert_from_string(const Conversion& conversion) {
  const auto with = [&](auto read) { return conversion.checked(lift(read, conversion.on_malformed())); };
  switch (conversion.to.id()) {
    case TypeId::kBoolean:
      return with([](std::string_view text) { return read_boolean(text); });
    case TypeId::kFloat:
      return with([](std::string_view text) { return parse_float(text); });
    case TypeId::kDouble:
      return with([](std::string_view text) { return parse_double(text); });
    case TypeId::kDecimal:
      return string_to_decimal(conversion);
    case TypeId::kDate:
      return with([](std::string_view text) { return parse_date(text); });
    case TypeId::kTimestamp:
      return with([zone = conversion.zone, now = conversion.now_micros](std::string_view text) {
        return parse_timestamp(text, *zone, now);
      });
    case TypeId::kTimestampNtz:
      return with([](std::string_view text) { return parse_timestamp_ntz(text); });
    case TypeId::kTime:
      return with(
          [unit = static_cast<int64_t>(kPowersOfTen[9 - conversion.to.precision()])](std::string_view text) {
            return parse_time(text).transform([&](int64_t nanos) { return nanos - (nanos % unit); });
          });
    case TypeId::kYearMonthInterval:
    case TypeId::kDayTimeInterval:
      return string_to_interval(conversion);
    case TypeId::kCalendarInterval:
      return Conversion::total(
          lift([](std::string_view text) { return parse_calendar_interval(text).transform(pack_interval); }));
    default:
      return with([target = conversion.to.physical(), legacy = conversion.mode == CastMode::kLegacy](
                      std::string_view text) { return read_integer(text, target, legacy); });
  }
}
}  // namespace skiff
