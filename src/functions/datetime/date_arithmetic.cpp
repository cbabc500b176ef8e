#include <cmath>

#include "functions/datetime/family.h"
#include "functions/datetime/pattern.h"
#include "functions/datetime/shift.h"
#include "functions/scalar.h"

namespace skiff {
namespace {
using enum TypeId;

/// A unit of time, as one of the three parts of an interval.
std::optional<CalendarInterval> unit_named(std::string_view name) {
  constexpr std::pair<std::string_view, CalendarInterval> kUnits[] = {{"year", {12, 0, 0}},
                                                                      {"yyyy", {12, 0, 0}},
                                                                      {"yy", {12, 0, 0}},
                                                                      {"quarter", {3, 0, 0}},
                                                                      {"month", {1, 0, 0}},
                                                                      {"mm", {1, 0, 0}},
                                                                      {"mon", {1, 0, 0}},
                                                                      {"week", {0, 7, 0}},
                                                                      {"day", {0, 1, 0}},
                                                                      {"dd", {0, 1, 0}},
                                                                      {"dayofyear", {0, 1, 0}},
                                                                      {"hour", {0, 0, kMicrosPerHour}},
                                                                      {"minute", {0, 0, kMicrosPerMinute}},
                                                                      {"second", {0, 0, kMicrosPerSecond}},
                                                                      {"millisecond", {0, 0, 1000}},
                                                                      {"microsecond", {0, 0, 1}}};
  const std::string lower = ascii_lower(name);
  for (const auto& [word, unit] : kUnits) {
    if (word == lower) return unit;
  }
  return std::nullopt;
}

int64_t start_of_unit(int32_t day, const CalendarInterval& unit) {
  if (unit.months == 0) return unit.days == 7 ? int64_t{day} - weekday_of(day) : day;
  const CivilDate date = civil_from_days(day);
  return days_from_civil({date.year, date.month - ((date.month - 1) % unit.months), 1});
}

std::optional<int64_t> truncate_date(int32_t day, std::string_view name) {
  const auto unit = unit_named(name);
  return unit && (unit->months > 0 || unit->days == 7) ? std::optional(start_of_unit(day, *unit))
                                                       : std::nullopt;
}

ScalarFunction bind_date_trunc(const CallSite& call) {
  const auto constant = constant_as(call, 0, kString);
  const auto truncate = [known = constant ? unit_named(constant->bytes()) : std::nullopt,
                         zone = &zone_for(call, kTimestamp)](std::string_view name,
                                                             int64_t micros) -> std::optional<int64_t> {
    const auto unit = known ? known : unit_named(name);
    if (!unit) return std::nullopt;
    const int64_t local = zone->to_local(micros);
    if (unit->microseconds > 0)
      return zone->to_utc_like(local - floor_mod(local, unit->microseconds), micros);
    return zone->to_utc(
        static_cast<int64_t>(Int128{start_of_unit(day_of_micros(local), *unit)} * kMicrosPerDay));
  };
  return bind_scalar(call, {kString, kTimestamp}, kTimestamp, lift(truncate), kNullable);
}

CalendarInterval unit_argument(const CallSite& call) {
  const auto unit = unit_named(constant_argument(call, 0).bytes());
  if (!unit)
    throw_bad_parameter(call.name, "DATETIME_UNIT", "the unit must be one of YEAR to MICROSECOND",
                        ErrorKind::kAnalysis);
  return *unit;
}

ScalarFunction bind_timestamp_add(const CallSite& call) {
  const Type type = type_of(call, 2).is(kTimestampNtz) ? kTimestampNtz : kTimestamp;
  const auto add = [unit = unit_argument(call), zone = &zone_for(call, type)](std::string_view /*name*/,
                                                                              int64_t count, int64_t micros) {
    CalendarInterval by{};
    const bool overflows = __builtin_mul_overflow(unit.months, count, &by.months) ||
                           __builtin_mul_overflow(unit.days, count, &by.days) ||
                           __builtin_mul_overflow(unit.microseconds, count, &by.microseconds);
    const auto result = overflows ? std::nullopt : shift_timestamp(micros, by, *zone);
    if (!result)
      throw SparkError(ErrorKind::kArithmetic, "DATETIME_OVERFLOW",
                       "The resulting timestamp is out of range.");
    return *result;
  };
  return bind_scalar(call, {kString, kLong, type}, type, lift(add), kRaises);
}

/// The whole months from one wall-clock time to another.
int64_t whole_months(int64_t start, int64_t end) {
  const auto place = [](int64_t local) {
    const CivilDate date = civil_from_days(day_of_micros(local));
    return (((((Int128{date.year} * 12) + date.month) * 32) + date.day) * kMicrosPerDay) +
           floor_mod(local, kMicrosPerDay);
  };
  return static_cast<int64_t>((place(end) - place(start)) / (Int128{32} * kMicrosPerDay));
}

ScalarFunction bind_timestamp_diff(const CallSite& call) {
  const auto difference = [unit = unit_argument(call), zone = &zone_for(call, kTimestamp)](
                              std::string_view /*name*/, int64_t start, int64_t end) {
    if (unit.months > 0) return whole_months(zone->to_local(start), zone->to_local(end)) / unit.months;
    return static_cast<int64_t>((Int128{zone->to_local(end)} - zone->to_local(start)) /
                                ((unit.days * kMicrosPerDay) + unit.microseconds));
  };
  return bind_scalar(call, {kString, kTimestamp}, kLong, lift(difference));
}

FunctionEntry adding_days(std::string_view description, int sign) {
  return overloaded(description, 2, sign > 0 ? 3 : 2, [sign](const CallSite& call) {
    if (call.arguments.size() == 3) return bind_timestamp_add(call);
    const Type& days = type_of(call, 1);
    if (days.is_numeric() && (!days.is_integral() || days.is(kLong))) throw_unexpected_type(call, 1, "INT");
    if (days.is(kString) && !call.settings.ansi) {
      const std::optional<Value>& text = call.arguments[1].constant;
      if (!text) throw_unexpected_type(call, 1, "INT");
      if (!text->is_null() && !constant_as(call, 1, kInt))
        throw SparkError(ErrorKind::kAnalysis, "SECOND_FUNCTION_ARGUMENT_NOT_INTEGER",
                         str_cat("The days of `", call.name, "` must be an integer."));
    }
    return bind_scalar(call, {kDate, kInt}, kDate,
                       lift([sign](int64_t day, int64_t count) { return day + (count * sign); }));
  });
}

ScalarFunction bind_date_diff(const CallSite& call) {
  if (call.arguments.size() == 3) return bind_timestamp_diff(call);
  return bind_scalar(call, {kDate}, kInt, lift([](int64_t end, int64_t start) { return end - start; }));
}

ScalarFunction bind_months_between(const CallSite& call) {
  const auto between = [zone = &zone_for(call, kTimestamp)](int64_t end_micros, int64_t start_micros,
                                                            bool rounded) {
    const int64_t end_local = zone->to_local(end_micros);
    const int64_t start_local = zone->to_local(start_micros);
    const CivilDate end = civil_from_days(day_of_micros(end_local));
    const CivilDate start = civil_from_days(day_of_micros(start_local));
    const double months = ((end.year - start.year) * 12) + end.month - start.month;
    const auto is_last = [](const CivilDate& date) {
      return date.day == days_in_month(date.year, date.month);
    };
    if (end.day == start.day || (is_last(end) && is_last(start))) return months;
    const auto seconds_into_day = [&](int64_t micros, int64_t local) {
      return (micros - zone->to_utc(local - floor_mod(local, kMicrosPerDay))) / kMicrosPerSecond;
    };
    const int64_t seconds = ((end.day - start.day) * kSecondsPerDay) +
                            seconds_into_day(end_micros, end_local) -
                            seconds_into_day(start_micros, start_local);
    const double exact = months + (static_cast<double>(seconds) / (31 * kSecondsPerDay));
    return rounded ? std::floor((exact * 1e8) + 0.5) / 1e8 : exact;
  };
  return bind_scalar(call, {kTimestamp, kTimestamp, kBoolean}, kDouble,
                     with_defaults(lift(between), 3, {Value::of_boolean(true)}));
}

ScalarFunction bind_next_day(const CallSite& call) {
  const auto next = [strict = call.settings.ansi](int64_t day,
                                                  std::string_view name) -> std::optional<int64_t> {
    const std::string wanted = ascii_lower(name);
    for (int64_t later = day + 1; later <= day + 7; ++later) {
      const std::string full = ascii_lower(weekday_name(weekday_of(later)));
      if (wanted == full || ((wanted.size() == 2 || wanted.size() == 3) && full.starts_with(wanted)))
        return later;
    }
    if (strict)
      throw SparkError(ErrorKind::kIllegalArgument, "ILLEGAL_DAY_OF_WEEK",
                       str_cat('\'', name, "' is not a day of the week."));
    return std::nullopt;
  };
  return bind_scalar(call, {kDate, kString}, kDate, lift(next),
                     kNullable | only_if(call.settings.ansi, kRaises));
}

int64_t checked_add_months(int32_t day, int64_t months) {
  const int64_t result = add_months(day, months);
  if (result != static_cast<int32_t>(result)) throw_overflow("DATE");
  return result;
}

int64_t last_day(int32_t day) {
  const CivilDate date = civil_from_days(day);
  return int64_t{day} - date.day + days_in_month(date.year, date.month);
}
}  // namespace

void register_date_arithmetic(FunctionRegistry& registry) {
  registry.add({"date_add", "dateadd"}, adding_days("The date so many days later.", 1));
  registry.add({"date_sub"}, adding_days("The date so many days earlier.", -1));
  registry.add({"datediff", "date_diff"},
               overloaded("The days from the second date to the first.", 2, 3, bind_date_diff));
  registry.add({"add_months"}, fixed("The date so many months later.", {kDate, kInt}, kDate,
                                     lift(checked_add_months), kRaises));
  registry.add({"months_between"},
               overloaded("The months from the second time to the first, with a fraction.", 2, 3,
                          bind_months_between));
  registry.add({"last_day"}, fixed("The last day of the date's month.", {kDate}, kDate, lift(last_day)));
  registry.add({"next_day"}, overloaded("The first later date on a named weekday.", 2, 2, bind_next_day));
  registry.add({"trunc"}, fixed("The first day of the date's week, month, quarter or year.", {kDate, kString},
                                kDate, lift(truncate_date), kNullable));
  registry.add({"date_trunc"},
               overloaded("The start of the named unit that a timestamp is in.", 2, 2, bind_date_trunc));
  registry.add({"timestampadd"}, overloaded("The timestamp so many units later.", 3, 3, bind_timestamp_add));
  registry.add({"timestampdiff", "timediff"},
               overloaded("The whole units from one timestamp to another.", 3, 3, bind_timestamp_diff));
}
}  // namespace skiff
