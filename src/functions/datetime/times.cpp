#include "functions/datetime/times.h"

#include <cmath>

#include "casts/conversion.h"
#include "functions/datetime/pattern.h"
#include "functions/datetime/shift.h"
#include "functions/scalar.h"
#include "types/decimal.h"

// The functions of TIME, which counts nanoseconds from midnight.
namespace skiff {
namespace {
using enum TypeId;
constexpr int64_t kNanosPerMicro = 1000;

/// The type of an argument that must be a time; a NULL, and a string if `from_string`, is taken as one.
Type time_argument(const CallSite& call, size_t index, bool from_string = true) {
  const Type& type = type_of(call, index);
  if (type.is(kTime)) return type;
  if (!type.is(kNull) && !(from_string && type.is(kString))) throw_unexpected_type(call, index, "TIME");
  return kTime;
}

[[noreturn]] void throw_no_such_time() {
  throw SparkError(ErrorKind::kDateTime, "DATETIME_FIELD_OUT_OF_BOUNDS.WITHOUT_SUGGESTION",
                   "A time lies from 00:00:00 to 23:59:59.999999.");
}

int64_t time_of_micros(std::optional<Int128> micros) {
  if (!micros || *micros < 0 || *micros >= kMicrosPerDay) throw_no_such_time();
  return static_cast<int64_t>(*micros) * kNanosPerMicro;
}

int64_t make_time(int64_t hour, int64_t minute, int64_t micros) {
  if (minute < 0 || minute > 59 || micros < 0 || micros >= kMicrosPerMinute) throw_no_such_time();
  return time_of_micros((hour * kMicrosPerHour) + (minute * kMicrosPerMinute) + micros);
}

int64_t nanos_of_unit(std::string_view function, std::string_view unit) {
  constexpr std::pair<std::string_view, int64_t> kUnits[] = {{"hour", kMicrosPerHour},
                                                             {"minute", kMicrosPerMinute},
                                                             {"second", kMicrosPerSecond},
                                                             {"millisecond", 1000},
                                                             {"microsecond", 1}};
  const std::string lower = ascii_lower(unit);
  for (const auto& [name, micros] : kUnits) {
    if (name == lower) return micros * kNanosPerMicro;
  }
  throw_bad_parameter(function, "TIME_UNIT", str_cat('\'', unit, "' is not a unit from HOUR to MICROSECOND"),
                      ErrorKind::kIllegalArgument);
}

const DatetimePattern& recent_time_pattern(std::string_view text) {
  thread_local std::optional<DatetimePattern> pattern;
  if (!pattern || pattern->text() != text) pattern = DatetimePattern(text, DatetimePattern::Use::kParse);
  return *pattern;
}

FunctionEntry reading_time(std::string_view description, bool lenient) {
  return overloaded(description, 1, 2, [lenient](const CallSite& call) {
    for (size_t i = 0; i < call.arguments.size(); ++i) {
      if (!type_of(call, i).is(kString) && !type_of(call, i).is(kNull))
        throw_unexpected_type(call, i, "STRING");
    }
    const OnBadRow on_bad_row = [lenient](std::span<const Value> values) {
      if (lenient) return;
      throw SparkError(ErrorKind::kDateTime, "CANNOT_PARSE_TIME",
                       str_cat("Cannot read '", values[0].bytes(),
                               "' as a time. `try_to_time` gives NULL for such text."));
    };
    const auto in_pattern = [](std::string_view text, std::string_view pattern) {
      return recent_time_pattern(pattern).parse(text).transform([](const TimestampText& read) {
        return floor_mod(read.local_micros, kMicrosPerDay) * kNanosPerMicro;
      });
    };
    return bind_scalar(
        call, {kString}, kTime,
        call.arguments.size() == 1 ? lift(parse_time, on_bad_row) : lift(in_pattern, on_bad_row),
        kNullable | kRaises);
  });
}

ScalarFunction bind_current_time(const CallSite& call) {
  int64_t precision = 6;
  if (!call.arguments.empty()) {
    if (constant_argument(call, 0).is_null())
      throw_mismatch(call.name, "UNEXPECTED_NULL", "the precision must not be null");
    const auto given = constant_as(call, 0, kInt);
    if (!given) throw_unexpected_type(call, 0, "INT");
    precision = given->as_long();
  }
  if (precision < 0 || precision > 6)
    throw_mismatch(call.name, "VALUE_OUT_OF_RANGE", "the precision must be from 0 to 6");
  const int64_t micros =
      floor_mod(TimeZone::named(call.settings.time_zone).to_local(call.settings.now_micros), kMicrosPerDay);
  const Value now = Value::of_integer(Type::time(static_cast<int>(precision)),
                                      (micros - (micros % kPowersOfTen[6 - precision])) * kNanosPerMicro);
  ScalarFunction function = bind_scalar(call, {kInt}, now.type(), constant_kernel(now));
  function.variant += str_cat(micros);
  return function;
}

/// `digits` is the power of ten of the microseconds in a unit.
FunctionEntry time_from_count(std::string_view description, int digits) {
  return overloaded(description, 1, 1, [digits](const CallSite& call) {
    const Type& type = type_of(call, 0);
    const bool seconds = digits == 6;
    if (!type.is(kNull) && !(seconds ? type.is_numeric() : type.is_integral()))
      throw_unexpected_type(call, 0, seconds ? "NUMERIC" : "INTEGRAL");
    const auto of_real = [](double count) {
      if (!(count >= 0 && count < kSecondsPerDay)) throw_no_such_time();
      return saturate_to_long(count * 1e9) / kNanosPerMicro * kNanosPerMicro;
    };
    const auto of_exact = [shift = digits - type.scale()](Int128 count) {
      return time_of_micros(shift_decimal(count, shift, Rounding::kFloor));
    };
    return bind_scalar(call, {type}, kTime, type.is_floating() ? lift(of_real) : lift(of_exact),
                       kNullable | kRaises);
  });
}

FunctionEntry time_to_count(std::string_view description, const Type& type, int64_t nanos_per_unit) {
  return overloaded(description, 1, 1, [=](const CallSite& call) {
    return bind_scalar(call, {time_argument(call, 0, false)}, type,
                       lift([nanos_per_unit](int64_t nanos) { return nanos / nanos_per_unit; }), kNullable);
  });
}

ScalarFunction bind_time_trunc(const CallSite& call) {
  const Type type = time_argument(call, 1);
  const auto truncate = [](std::string_view unit, int64_t nanos) {
    return nanos - (nanos % nanos_of_unit("time_trunc", unit));
  };
  return bind_scalar(call, {kString, type}, type, lift(truncate), kNullable | kRaises);
}

ScalarFunction bind_time_diff(const CallSite& call) {
  const auto difference = [](std::string_view unit, int64_t start, int64_t end) {
    return (end - start) / nanos_of_unit("time_diff", unit);
  };
  return bind_scalar(call, {kString, time_argument(call, 1), time_argument(call, 2)}, kLong, lift(difference),
                     kNullable | kRaises);
}
}  // namespace

ScalarFunction bind_date_at_time(const CallSite& call, TypeId type) {
  if (!type_of(call, 0).is(kDate) && !type_of(call, 0).is(kNull)) throw_unexpected_type(call, 0, "DATE");
  const auto combine = [type](int32_t day, int64_t nanos, std::string_view zone) {
    const Int128 local = (Int128{day} * kMicrosPerDay) + (nanos / kNanosPerMicro);
    if (!fits_slot(local, Physical::kInt64)) throw_overflow("a timestamp");
    return (type == kTimestamp ? recent_zone(zone) : TimeZone::utc()).to_utc(static_cast<int64_t>(local));
  };
  return bind_scalar(
      call, {kDate, call.arguments.size() > 1 ? time_argument(call, 1, false) : kTime, kString}, type,
      with_defaults(lift(combine), 3,
                    {Value::of_integer(kTime, 0), Value::of_string(call.settings.time_zone)}),
      kRaises | only_if(type == kTimestampNtz, kNullable));
}

void register_times(FunctionRegistry& registry) {
  registry.add({"make_time"},
               fixed("A time, from its hour, minute and second.", {kInt, kInt, Type::decimal(16, 6)}, kTime,
                     lift(make_time), kNullable | kRaises));
  registry.add({"to_time"}, reading_time("The time that text spells, in a pattern if one is given.", false));
  registry.add({"try_to_time"}, reading_time("As to_time, but NULL for bad text.", true));
  registry.add({"current_time"},
               overloaded("The time of day when the query started.", 0, 1, bind_current_time));
  registry.add({"time_trunc"}, overloaded("The time cut down to a unit.", 2, 2, bind_time_trunc));
  registry.add({"time_diff"}, overloaded("The whole units from one time to another.", 3, 3, bind_time_diff));
  registry.add({"time_from_seconds"}, time_from_count("The time so many seconds after midnight.", 6));
  registry.add({"time_from_millis"}, time_from_count("The time so many milliseconds after midnight.", 3));
  registry.add({"time_from_micros"}, time_from_count("The time so many microseconds after midnight.", 0));
  registry.add({"time_to_seconds"},
               time_to_count("The seconds since midnight.", Type::decimal(14, 6), kNanosPerMicro));
  registry.add({"time_to_millis"}, time_to_count("The milliseconds since midnight.", kLong, 1'000'000));
  registry.add({"time_to_micros"}, time_to_count("The microseconds since midnight.", kLong, kNanosPerMicro));
}
}  // namespace skiff
