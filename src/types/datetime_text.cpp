#include "types/datetime_text.h"

#include "errors/str_cat.h"
#include "types/text_cursor.h"
#include "types/type.h"

namespace skiff {
namespace {
/// Stops after the day; a date without one must end the text.
std::optional<int64_t> read_date(TextCursor& cursor, size_t max_year_digits) {
  const int sign = cursor.sign();
  const auto year = cursor.number(4, max_year_digits);
  if (!year) return std::nullopt;
  CivilDate date{static_cast<int32_t>(*year * sign), 1, 1};
  for (int32_t* part : {&date.month, &date.day}) {
    if (cursor.done()) break;
    if (!cursor.take('-')) return std::nullopt;
    *part = static_cast<int32_t>(cursor.number(1, 2).value_or(0));
  }
  if (!is_valid_date(date)) return std::nullopt;
  return days_from_civil(date);
}

/// Stops after the seconds; a time without them must end the text.
std::optional<int64_t> read_clock(TextCursor& cursor) {
  int64_t micros = 0;
  for (const int64_t unit : {kMicrosPerHour, kMicrosPerMinute, kMicrosPerSecond}) {
    if (unit != kMicrosPerHour) {
      if (cursor.done()) return micros;
      if (!cursor.take(':')) return std::nullopt;
    }
    const auto part = cursor.number(1, 2);
    if (!part || *part > (unit == kMicrosPerHour ? 23 : 59)) return std::nullopt;
    micros += *part * unit;
  }
  return cursor.take('.') ? micros + cursor.fraction(6) : micros;
}

void append_two_digits(std::string& out, char before, int64_t number) {
  out += before;
  out += static_cast<char>('0' + (number / 10));
  out += static_cast<char>('0' + (number % 10));
}

void append_clock(std::string& out, int64_t micros) {
  append_two_digits(out, ' ', micros / kMicrosPerHour);
  append_two_digits(out, ':', micros / kMicrosPerMinute % 60);
  append_two_digits(out, ':', micros / kMicrosPerSecond % 60);
  out += format_fraction(micros % kMicrosPerSecond);
}
}  // namespace

std::optional<int32_t> parse_date(std::string_view text) {
  TextCursor cursor(trim_blanks(text));
  const auto days = read_date(cursor, 7);
  if (!days || *days != static_cast<int32_t>(*days)) return std::nullopt;
  if (!cursor.done() && !cursor.take(' ') && !cursor.take('T')) return std::nullopt;
  return static_cast<int32_t>(*days);
}

std::optional<TimestampText> parse_timestamp_text(std::string_view text) {
  text = trim_blanks(text);
  TextCursor cursor(text);
  TimestampText result{.time_only = cursor.take('T') || text.substr(0, 3).contains(':')};
  Int128 micros = 0;
  if (!result.time_only) {
    const auto days = read_date(cursor, 6);
    if (!days) return std::nullopt;
    micros = Int128{*days} * kMicrosPerDay;
  }
  if (result.time_only || !cursor.done()) {
    if (!result.time_only && !cursor.take(' ') && !cursor.take('T')) return std::nullopt;
    const auto clock = read_clock(cursor);
    if (!clock) return std::nullopt;
    micros += *clock;
  }
  if (!cursor.done()) {
    result.zone = TimeZone::find(trim_blanks(cursor.rest()));
    if (!result.zone) return std::nullopt;
  }
  result.local_micros = static_cast<int64_t>(micros);
  if (result.local_micros != micros) return std::nullopt;
  return result;
}

std::optional<int64_t> parse_timestamp(std::string_view text, const TimeZone& zone, int64_t now_micros) {
  const auto parsed = parse_timestamp_text(text);
  if (!parsed) return std::nullopt;
  const TimeZone& used = parsed->zone ? *parsed->zone : zone;
  const int64_t midnight = parsed->time_only ? day_of_micros(used.to_local(now_micros)) * kMicrosPerDay : 0;
  const int64_t local = midnight + parsed->local_micros;
  const int64_t instant = used.to_utc(local);
  const bool wrapped = (local < 0) != (instant < 0) && (local > kMicrosPerDay || local < -kMicrosPerDay);
  return wrapped ? std::nullopt : std::optional(instant);
}

std::optional<int64_t> parse_timestamp_ntz(std::string_view text) {
  const auto parsed = parse_timestamp_text(text);
  if (!parsed || parsed->time_only) return std::nullopt;
  return parsed->local_micros;
}

std::optional<int64_t> parse_time(std::string_view text) {
  text = trim_blanks(text);
  const std::string half = text.size() > 2 ? ascii_lower(text.substr(text.size() - 2)) : "";
  const bool twelve_hours = half == "am" || half == "pm";
  const auto parsed = parse_timestamp_text(twelve_hours ? text.substr(0, text.size() - 2) : text);
  if (!parsed || !parsed->time_only || parsed->zone) return std::nullopt;
  const int64_t micros = parsed->local_micros;
  if (!twelve_hours) return micros * 1000;
  constexpr int64_t kHalfDay = kMicrosPerDay / 2;
  if (micros < kMicrosPerHour || micros >= kHalfDay + kMicrosPerHour) return std::nullopt;
  return ((micros % kHalfDay) + (half == "pm" ? kHalfDay : 0)) * 1000;
}

std::optional<int64_t> parse_special_datetime(std::string_view text, TypeId type, const TimeZone& zone,
                                              int64_t now_micros) {
  text = trim_blanks(text);
  const std::string word = ascii_lower(text.substr(0, text.find(' ')));
  // A zone may follow, and is ignored.
  if (word.size() < text.size() && (word == "now" || !TimeZone::find(trim_blanks(text.substr(word.size())))))
    return std::nullopt;
  const int64_t now = zone.to_local(now_micros);
  const int64_t today = day_of_micros(now) * kMicrosPerDay;
  const auto slot_of = [&](int64_t local) {
    if (type == TypeId::kDate) return int64_t{day_of_micros(local)};
    return type == TypeId::kTimestamp ? zone.to_utc(local) : local;
  };
  if (word == "epoch") return 0;
  if (word == "now") return type == TypeId::kTimestamp ? now_micros : slot_of(now);
  if (word == "today") return slot_of(today);
  if (word == "tomorrow") return slot_of(today + kMicrosPerDay);
  if (word == "yesterday") return slot_of(today - kMicrosPerDay);
  return std::nullopt;
}

std::string format_date(int32_t days) {
  const CivilDate date = civil_from_days(days);
  std::string text = zero_padded(std::abs(date.year), 4);
  if (date.year < 0 || date.year > 9999) text.insert(0, 1, date.year < 0 ? '-' : '+');
  append_two_digits(text, '-', date.month);
  append_two_digits(text, '-', date.day);
  return text;
}

std::string format_timestamp(int64_t local_micros) {
  std::string text = format_date(day_of_micros(local_micros));
  append_clock(text, floor_mod(local_micros, kMicrosPerDay));
  return text;
}

std::string format_time(int64_t nanos) {
  std::string text;
  append_clock(text, nanos / 1000);
  return text.substr(1);
}

std::string format_fraction(int64_t micros) {
  if (micros == 0) return {};
  const std::string digits = zero_padded(micros, 6);
  return '.' + digits.substr(0, digits.find_last_not_of('0') + 1);
}
}  // namespace skiff
