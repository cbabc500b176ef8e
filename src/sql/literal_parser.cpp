#include "sql/literal_parser.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>

#include "sql/type_parser.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/real_text.h"

namespace skiff {
namespace {
template <class T>
std::optional<Value> integer_of(TypeId type, std::string_view text) {
  T number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return Value::of_integer(type, number);
}

template <class T>
std::optional<Value> real_of(TypeId type, std::optional<T> number) {
  if (!number || std::isinf(*number)) return std::nullopt;
  return Value::of_real(type, *number);
}

Value decimal_of(const TokenCursor& in, size_t first, std::string_view text) {
  if (const auto number = parse_decimal(text)) {
    const int64_t scale = std::max<int64_t>(-number->exponent, 0);
    const int64_t digits =
        std::max<int64_t>(std::ssize(number->digits), 1) + std::max<int64_t>(number->exponent, 0);
    const int64_t precision = std::max(digits, scale);
    if (precision <= Type::kMaxPrecision) {
      const Type type = Type::decimal(static_cast<int>(precision), static_cast<int>(scale));
      return Value::of_integer(type, number->at_scale(type.scale()).value_or(0));
    }
  }
  in.fail(first, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "A decimal has at most 38 digits.");
}

Value read_number(TokenCursor& in) {
  const size_t first = in.position();
  std::string text = in.accept("-") ? "-" : "";
  text += in.next().text;
  const size_t digits_end = text.find_last_of("0123456789.") + 1;
  const std::string suffix = text.substr(digits_end);
  text.resize(digits_end);

  std::optional<Value> value;
  if (suffix == "y") {
    value = integer_of<int8_t>(TypeId::kByte, text);
  } else if (suffix == "s") {
    value = integer_of<int16_t>(TypeId::kShort, text);
  } else if (suffix == "l") {
    value = integer_of<int64_t>(TypeId::kLong, text);
  } else if (suffix == "f") {
    value = real_of(TypeId::kFloat, parse_float(text));
  } else if (suffix == "d" || (suffix.empty() && text.contains('e'))) {
    value = real_of(TypeId::kDouble, parse_double(text));
  } else {
    if (suffix.empty()) value = integer_of<int32_t>(TypeId::kInt, text);
    if (suffix.empty() && !value) value = integer_of<int64_t>(TypeId::kLong, text);
    if (!value) value = decimal_of(in, first, text);
  }
  if (!value) {
    in.fail(first, "INVALID_NUMERIC_LITERAL_RANGE", str_cat(in.text_from(first), " does not fit its type."));
  }
  return *value;
}

std::optional<Value> binary_of(std::string hex) {
  if (hex.size() % 2 != 0) hex.insert(0, "0");
  std::string bytes;
  for (const char* pair = hex.data(); pair < hex.data() + hex.size(); pair += 2) {
    uint8_t byte = 0;
    if (std::from_chars(pair, pair + 2, byte, 16).ptr != pair + 2) return std::nullopt;
    bytes += static_cast<char>(byte);
  }
  return Value::of_bytes(TypeId::kBinary, std::move(bytes));
}

std::optional<Value> datetime_of(TypeId type, std::string_view text, const SqlSettings& settings) {
  const TimeZone& zone = TimeZone::named(settings.time_zone);
  std::optional<int64_t> slot = type == TypeId::kTime
                                    ? parse_time(text)
                                    : parse_special_datetime(text, type, zone, settings.now_micros);
  if (!slot && type == TypeId::kDate) slot = parse_date(text);
  if (!slot && type == TypeId::kTimestampNtz) slot = parse_timestamp_ntz(text);
  if (!slot && type == TypeId::kTimestamp) slot = parse_timestamp(text, zone, settings.now_micros);
  return slot.transform([&](int64_t number) { return Value::of_integer(type, number); });
}

Value read_typed_literal(TokenCursor& in) {
  const size_t first = in.position();
  const std::string type = in.next().text;
  const std::string text = in.string();
  std::optional<Value> value;
  if (type == "x") {
    value = binary_of(text);
  } else if (type == "timestamp") {
    const auto parsed = parse_timestamp_text(text);
    const bool zoned = parsed && parsed->zone;
    value = datetime_of(zoned ? TypeId::kTimestamp : in.settings().timestamp_type, text, in.settings());
  } else if (type == "date" || type == "time") {
    value = datetime_of(type == "date" ? TypeId::kDate : TypeId::kTime, text, in.settings());
  } else if (type == "timestamp_ltz" || type == "timestamp_ntz") {
    value = datetime_of(type == "timestamp_ltz" ? TypeId::kTimestamp : TypeId::kTimestampNtz, text,
                        in.settings());
  } else {
    in.fail(first, "UNSUPPORTED_TYPED_LITERAL", str_cat("There are no literals of the type ", type, "."));
  }
  if (!value)
    in.fail(first, "INVALID_TYPED_LITERAL", str_cat(in.text_from(first), " is not a valid literal."));
  return *value;
}

/// The field of an interval type that holds a unit such as "weeks".
std::optional<IntervalField> field_of_unit(std::string_view unit) {
  if (unit.ends_with('s')) unit.remove_suffix(1);
  if (unit == "week") return IntervalField::kDay;
  if (unit == "millisecond" || unit == "microsecond") return IntervalField::kSecond;
  return interval_field_named(unit);
}

/// "1 day 2 hours", whose type spans the units that it names.
Value interval_of_units(const TokenCursor& in, size_t first, const std::string& text,
                        std::string_view condition) {
  const auto interval = parse_calendar_interval(text);
  std::vector<IntervalField> fields;
  for (const Token& token : tokenize(text, {})) {
    if (const auto field = field_of_unit(token.text)) fields.push_back(*field);
  }
  if (!interval || fields.empty())
    in.fail(first, condition, str_cat(in.text_from(first), " is not a valid interval."));
  if (in.settings().flag("spark.sql.legacy.interval.enabled", false)) {
    return Value::of_integer(TypeId::kCalendarInterval, pack_interval(*interval));
  }
  const auto [start, end] = std::ranges::minmax(fields);
  if (end <= IntervalField::kMonth) return Value::of_integer(Type::interval(start, end), interval->months);
  if (start <= IntervalField::kMonth) {
    in.fail(first, "_LEGACY_ERROR_TEMP_0029",
            "An interval holds years and months, or days and time, not both.");
  }
  const Int128 micros = (Int128{interval->days} * kMicrosPerDay) + interval->microseconds;
  if (micros != static_cast<int64_t>(micros))
    throw SparkError(ErrorKind::kArithmetic, "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
                     "The interval is too long.");
  return Value::of_integer(Type::interval(start, end), micros);
}

/// The tokens in an amount with a unit after it, or 0 if there is none at `ahead`.
size_t amount_length(const TokenCursor& in, size_t ahead) {
  const size_t sign = in.at_any({"+", "-"}, ahead) ? 1 : 0;
  const bool amount = in.at(TokenKind::kNumber, ahead + sign) || in.at(TokenKind::kString, ahead + sign);
  const size_t unit = ahead + sign + 1;
  return amount && in.at(TokenKind::kWord, unit) && field_of_unit(in.peek(unit).text) ? sign + 1 : 0;
}

std::string read_amount(TokenCursor& in) {
  const bool negated = in.at("-");
  in.accept_any({"+", "-"});
  const std::string& amount = in.next().text;
  if (!negated) return amount;
  return amount.starts_with('-') ? amount.substr(1)
                                 : str_cat("-", amount.substr(amount.starts_with('+') ? 1 : 0));
}

Value read_interval(TokenCursor& in) {
  const size_t first = in.position();
  in.expect("interval");
  const size_t length = amount_length(in, 0);
  if (length == 0) return interval_of_units(in, first, in.string(), "INVALID_TYPED_LITERAL");
  if (in.at("to", length + 1)) {
    const bool quoted = in.at(TokenKind::kString, length - 1);
    const std::string text = read_amount(in);
    const Type type = read_interval_fields(in, "INVALID_INTERVAL_FORMAT.UNSUPPORTED_FROM_TO_EXPRESSION");
    if (!quoted) in.fail(first, "_LEGACY_ERROR_TEMP_0027", "An interval with TO needs its value in quotes.");
    if (amount_length(in, 0) > 0)
      in.fail(first, "_LEGACY_ERROR_TEMP_0024", "An interval with TO has only one value.");
    const auto slot = parse_interval_fields(text, type);
    if (slot && in.settings().flag("spark.sql.legacy.interval.enabled", false)) {
      const CalendarInterval interval =
          type.is(TypeId::kYearMonthInterval)
              ? CalendarInterval{static_cast<int32_t>(*slot), 0, 0}
              : CalendarInterval{0, static_cast<int32_t>(*slot / kMicrosPerDay), *slot % kMicrosPerDay};
      return Value::of_integer(TypeId::kCalendarInterval, pack_interval(interval));
    }
    if (slot) return Value::of_integer(type, *slot);
    // Without its first field's digits, a text that is only too long is well formed.
    if (const size_t digit = text.find_first_not_of("+-"), end = text.find_first_not_of("0123456789", digit);
        end != std::string::npos && end > digit && parse_interval_fields('0' + text.substr(end), type)) {
      in.fail(first,
              type.is(TypeId::kYearMonthInterval) ? "INVALID_INTERVAL_FORMAT.INTERVAL_PARSING"
                                                  : "_LEGACY_ERROR_TEMP_0063",
              "The interval is too long.");
    }
    in.fail(first,
            type.is(TypeId::kYearMonthInterval)
                ? "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING"
                : "INVALID_INTERVAL_FORMAT.UNMATCHED_FORMAT_STRING_WITH_NOTICE",
            str_cat("'", text, "' is not a valid ", type.name(), "."));
  }
  std::string text;
  while (amount_length(in, 0) > 0) {
    const std::string amount = read_amount(in);
    text += str_cat(amount, " ", in.next().text, " ");
    if (std::ranges::any_of(amount, [](char letter) { return letter >= 'A'; })) {
      in.fail(first, "_LEGACY_ERROR_TEMP_0026",
              str_cat("An interval's amount must be a number, not ", amount, "."));
    }
  }
  if (in.accept("to")) {
    in.fail(first, "_LEGACY_ERROR_TEMP_0024", "An interval with TO has only one value.");
  }
  return interval_of_units(in, first, text, "_LEGACY_ERROR_TEMP_0063");
}
}  // namespace

std::optional<Value> read_literal(TokenCursor& in) {
  if (in.at(TokenKind::kNumber, in.at("-") ? 1 : 0)) return read_number(in);
  if (in.at(TokenKind::kString)) return Value::of_string(in.string());
  if (!in.at(TokenKind::kWord)) return std::nullopt;
  if (in.accept("null")) return Value();
  if (in.at_any({"true", "false"})) return Value::of_boolean(in.next().text == "true");
  if (in.at("interval") && (in.at(TokenKind::kString, 1) || amount_length(in, 1) > 0))
    return read_interval(in);
  if (in.at("interval") && in.at(TokenKind::kNumber, 1) && in.at_any({"nanosecond", "nanoseconds"}, 2))
    in.fail(in.position(), "INVALID_INTERVAL_FORMAT.INVALID_UNIT",
            "An interval's finest unit is the microsecond.");
  if (in.at(TokenKind::kString, 1) && !in.at("case")) return read_typed_literal(in);
  return std::nullopt;
}
}  // namespace skiff
