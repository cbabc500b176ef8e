#include "types/interval_text.h"

#include "errors/str_cat.h"
#include "types/datetime_text.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
struct FieldForm {
  int64_t unit;
  char before;    ///< Separates it from the field before.
  int64_t limit;  ///< Unless it comes first.
};
constexpr FieldForm kFieldForms[] = {{12, 0, 0},
                                     {1, '-', 12},
                                     {kMicrosPerDay, 0, 0},
                                     {kMicrosPerHour, ' ', 24},
                                     {kMicrosPerMinute, ':', 60},
                                     {kMicrosPerSecond, ':', 60}};

struct UnitWord {
  std::string_view word;
  CalendarInterval one;
};
constexpr UnitWord kUnitWords[] = {{"year", {12, 0, 0}},
                                   {"month", {1, 0, 0}},
                                   {"week", {0, 7, 0}},
                                   {"day", {0, 1, 0}},
                                   {"hour", {0, 0, kMicrosPerHour}},
                                   {"minute", {0, 0, kMicrosPerMinute}},
                                   {"second", {0, 0, kMicrosPerSecond}},
                                   {"millisecond", {0, 0, 1000}},
                                   {"microsecond", {0, 0, 1}}};

/// Adds "-2 days" to `total`.
bool read_unit(TextCursor& cursor, CalendarInterval& total) {
  const int sign = cursor.sign();
  cursor.skip_blanks();
  const auto whole = cursor.number(1, 18);
  const bool point = cursor.take('.');
  const size_t before = cursor.rest().size();
  const int64_t micros = point ? cursor.fraction(6) : 0;
  const size_t fraction_digits = before - cursor.rest().size();
  if ((!whole && fraction_digits == 0) || fraction_digits > 9 || !cursor.skip_blanks()) return false;
  for (const auto& [word, one] : kUnitWords) {
    if (!cursor.take(word)) continue;
    cursor.take("s");
    if ((fraction_digits > 0 && word != "second") || !(cursor.done() || cursor.skip_blanks())) return false;
    const Int128 count = Int128{whole.value_or(0)} * sign;
    return !__builtin_add_overflow(total.months, count * one.months, &total.months) &&
           !__builtin_add_overflow(total.days, count * one.days, &total.days) &&
           !__builtin_add_overflow(total.microseconds, (count * one.microseconds) + (Int128{micros} * sign),
                                   &total.microseconds);
  }
  return false;
}

std::optional<int64_t> read_fields(std::string_view text, const Type& type, int sign) {
  TextCursor cursor(trim_blanks(text));
  sign *= cursor.sign();
  const auto first = static_cast<size_t>(type.start_field());
  Int128 total = 0;
  for (size_t field = first; field <= static_cast<size_t>(type.end_field()); ++field) {
    const FieldForm& form = kFieldForms[field];
    if (field != first && !cursor.take(form.before)) return std::nullopt;
    const auto part = cursor.number(1, field == first ? 18 : 2);
    if (!part || (field != first && *part >= form.limit)) return std::nullopt;
    total += Int128{*part} * form.unit;
  }
  if (type.end_field() == IntervalField::kSecond && cursor.take('.')) {
    if (!cursor.at_digit() || cursor.rest().size() > 9) return std::nullopt;
    total += cursor.fraction(6);
  }
  total *= sign;
  const bool fits = type.is(TypeId::kYearMonthInterval) ? total == static_cast<int32_t>(total)
                                                        : total == static_cast<int64_t>(total);
  return cursor.done() && fits ? std::optional(static_cast<int64_t>(total)) : std::nullopt;
}

/// "DAY TO HOUR"
std::string field_words(const Type& type) { return type.sql().substr(std::string_view("INTERVAL ").size()); }
}  // namespace

int64_t interval_unit(IntervalField field) { return kFieldForms[static_cast<size_t>(field)].unit; }

std::optional<CalendarInterval> parse_calendar_interval(std::string_view text) {
  TextCursor cursor(trim_blanks(text));
  if (cursor.take("interval") && !cursor.skip_blanks()) return std::nullopt;
  CalendarInterval total{};
  while (read_unit(cursor, total)) {
    if (cursor.done()) return total;
  }
  return std::nullopt;
}

std::optional<int64_t> parse_interval_fields(std::string_view text, const Type& type) {
  return read_fields(text, type, 1);
}

std::optional<int64_t> parse_ansi_interval(std::string_view text, const Type& type) {
  TextCursor cursor(trim_blanks(text));
  if (!cursor.take("interval")) return read_fields(text, type, 1);
  if (!cursor.skip_blanks()) return std::nullopt;
  const int sign = cursor.sign();
  if (!cursor.take('\'')) return std::nullopt;
  const std::string_view quoted = cursor.rest().substr(0, cursor.rest().find('\''));
  cursor.skip(quoted.size());
  if (!cursor.take('\'') || !cursor.skip_blanks() || !cursor.take(field_words(type)) || !cursor.done())
    return std::nullopt;
  return read_fields(quoted, type, sign);
}

std::string format_ansi_interval(int64_t value, const Type& type) {
  std::string text = value < 0 ? "INTERVAL '-" : "INTERVAL '";
  uint64_t rest = value < 0 ? -static_cast<uint64_t>(value) : value;
  const auto first = static_cast<size_t>(type.start_field());
  for (size_t field = first; field <= static_cast<size_t>(type.end_field()); ++field) {
    const FieldForm& form = kFieldForms[field];
    if (field != first) text += form.before;
    text += zero_padded(rest / form.unit, field > static_cast<size_t>(IntervalField::kDay) ? 2 : 1);
    rest %= form.unit;
  }
  if (type.end_field() == IntervalField::kSecond) text += format_fraction(static_cast<int64_t>(rest));
  return str_cat(text, "' ", field_words(type));
}

std::string format_calendar_interval(const CalendarInterval& interval) {
  std::string text;
  const auto append = [&](int64_t count, std::string_view unit) {
    if (count != 0) text += str_cat(' ', count, ' ', unit);
  };
  append(interval.months / 12, "years");
  append(interval.months % 12, "months");
  append(interval.days, "days");
  append(interval.microseconds / kMicrosPerHour, "hours");
  append(interval.microseconds / kMicrosPerMinute % 60, "minutes");
  const int64_t rest = interval.microseconds % kMicrosPerMinute;
  if (rest != 0 || text.empty()) {
    text += str_cat(rest < 0 ? " -" : " ", std::abs(rest) / kMicrosPerSecond,
                    format_fraction(std::abs(rest) % kMicrosPerSecond), " seconds");
  }
  return text.substr(1);
}
}  // namespace skiff
