#include <map>

#include "functions/datetime/family.h"
#include "functions/datetime/shift.h"
#include "functions/scalar.h"
#include "types/interval_text.h"
#include "types/value_text.h"

namespace skiff {
namespace {
using enum TypeId;

/// An ISO week belongs to the year of its Thursday.
int32_t thursday_of(int32_t day) { return static_cast<int32_t>(int64_t{day} - weekday_of(day) + 3); }

ScalarFunction bind_clock_part(const CallSite& call, size_t index, int64_t unit, int64_t wrap,
                               const Type& result) {
  const bool time = type_of(call, index).is(kTime);
  const Type type = time ? type_of(call, index) : timestamp_type(call, index);
  return bind_scalar(call, {type}, result, lift([=, zone = &zone_for(call, type)](int64_t value) {
                       return floor_mod(time ? value / 1000 : zone->to_local(value), wrap) / unit;
                     }));
}

FunctionEntry clock_part(std::string_view description, int64_t unit, int64_t wrap) {
  return overloaded(description, 1, 1,
                    [=](const CallSite& call) { return bind_clock_part(call, 0, unit, wrap, kInt); });
}

/// The function that gives a field of a date or timestamp.
std::string_view function_for_field(std::string_view field) {
  static const std::map<std::string_view, std::vector<std::string_view>> kSpellings = {
      {"year", {"year", "y", "years", "yr", "yrs"}},
      {"yearofweek", {"yearofweek"}},
      {"quarter", {"quarter", "qtr"}},
      {"month", {"month", "mon", "mons", "months"}},
      {"weekofyear", {"week", "w", "weeks"}},
      {"day", {"day", "d", "days"}},
      {"dayofweek", {"dayofweek", "dow"}},
      {"dayofweek_iso", {"dayofweek_iso", "dow_iso"}},
      {"dayofyear", {"doy"}},
      {"hour", {"hour", "h", "hours", "hr", "hrs"}},
      {"minute", {"minute", "m", "min", "mins", "minutes"}},
      {"second", {"second", "s", "sec", "seconds", "secs"}}};
  for (const auto& [function, spellings] : kSpellings) {
    if (std::ranges::contains(spellings, field)) return function;
  }
  return {};
}

std::optional<ScalarFunction> bind_interval_field(const CallSite& call, std::string_view name) {
  constexpr std::string_view kNames[] = {"year", "month", "day", "hour", "minute", "second"};
  const Type& type = type_of(call, 0);
  const auto* found = std::ranges::find(kNames, name);
  const auto field = static_cast<IntervalField>(found - kNames);
  const bool calendar = type.is(kCalendarInterval);
  if (found == std::end(kNames) || (!calendar && (field < type.start_field() || field > type.end_field())))
    return std::nullopt;
  Type result = field == IntervalField::kYear || field == IntervalField::kDay ? kInt : kByte;
  if (field == IntervalField::kSecond) result = Type::decimal(8, 6);
  return bind_scalar(call, {type}, result, lift([=](Int128 slot) -> int64_t {
                       auto value = static_cast<int64_t>(slot);
                       if (calendar) {
                         const CalendarInterval parts = unpack_interval(slot);
                         if (field == IntervalField::kDay)
                           return parts.days + (parts.microseconds / kMicrosPerDay);
                         value = field <= IntervalField::kMonth ? parts.months : parts.microseconds;
                       }
                       if (result.is(kInt)) return value / interval_unit(field);
                       value %= interval_unit(static_cast<IntervalField>(static_cast<int>(field) - 1));
                       return field == IntervalField::kSecond ? value : value / interval_unit(field);
                     }));
}

/// `call` has only the source as its argument.
std::optional<ScalarFunction> bind_field(const CallSite& call, std::string_view name) {
  const Type& type = type_of(call, 0);
  if (name.empty()) return std::nullopt;
  if (is_ansi_interval(type) || type.is(kCalendarInterval)) return bind_interval_field(call, name);
  if (type.is(kTime) && name != "hour" && name != "minute" && name != "second") return std::nullopt;
  if (name == "second") return bind_clock_part(call, 0, 1, kMicrosPerMinute, Type::decimal(8, 6));
  if (name == "yearofweek")
    return bind_scalar(call, {kDate}, kInt,
                       lift([](int32_t day) { return civil_from_days(thursday_of(day)).year; }));
  if (name == "dayofweek_iso")
    return bind_scalar(call, {kDate}, kInt, lift([](int32_t day) { return weekday_of(day) + 1; }));
  return std::get<ScalarBinder>(FunctionRegistry::builtin().find(name)->binder)(call);
}

ScalarFunction bind_extract(const CallSite& call) {
  const Value& field = literal_argument(call, 0);
  if (!field.is_null() && !field.type().is(kString)) throw_not_literal(call, 0);
  if (field.is_null()) return bind_scalar(call, types_of(call), kDouble, constant_kernel(Value(kDouble)));
  auto function = bind_field({call.name, call.arguments.subspan(1), call.settings},
                             function_for_field(ascii_lower(field.bytes())));
  if (!function) {
    throw SparkError(ErrorKind::kAnalysis, "INVALID_EXTRACT_FIELD",
                     str_cat("A value of ", type_of(call, 1).sql(), " has no field ", to_sql(field), '.'));
  }
  function->name.clear();
  function->argument_types.insert(function->argument_types.begin(), field.type());
  function->kernel = [inner = function->kernel](KernelCall batch) {
    batch.arguments = batch.arguments.subspan(1);
    return inner(batch);
  };
  return *function;
}
}  // namespace

void register_date_parts(FunctionRegistry& registry) {
  const auto part = [](std::string_view description, auto of_day) {
    return fixed(description, {kDate}, kInt, lift(of_day));
  };
  registry.add({"year"}, part("The year.", [](int32_t day) { return civil_from_days(day).year; }));
  registry.add({"quarter"}, part("The quarter, from 1.",
                                 [](int32_t day) { return (civil_from_days(day).month + 2) / 3; }));
  registry.add({"month"}, part("The month, from 1.", [](int32_t day) { return civil_from_days(day).month; }));
  registry.add({"day", "dayofmonth"},
               part("The day of the month.", [](int32_t day) { return civil_from_days(day).day; }));
  registry.add({"dayofyear"},
               part("The day of the year, from 1.", [](int32_t day) { return day_of_year(day); }));
  registry.add({"weekday"},
               part("The day of the week, from 0 for Monday.", [](int32_t day) { return weekday_of(day); }));
  registry.add({"dayofweek"}, part("The day of the week, from 1 for Sunday.",
                                   [](int32_t day) { return ((weekday_of(day) + 1) % 7) + 1; }));
  registry.add({"weekofyear"},
               part("The ISO week.", [](int32_t day) { return (day_of_year(thursday_of(day)) + 6) / 7; }));
  registry.add({"hour"}, clock_part("The hour of the day.", kMicrosPerHour, kMicrosPerDay));
  registry.add({"minute"}, clock_part("The minute of the hour.", kMicrosPerMinute, kMicrosPerHour));
  registry.add({"second"}, clock_part("The whole second of the minute.", kMicrosPerSecond, kMicrosPerMinute));
  registry.add({"extract", "date_part", "datepart"},
               overloaded("A named field of a date, time or interval.", 2, 2, bind_extract));
}
}  // namespace skiff
