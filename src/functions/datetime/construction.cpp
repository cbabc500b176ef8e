#include "casts/conversion.h"
#include "functions/datetime/family.h"
#include "functions/datetime/shift.h"
#include "functions/datetime/times.h"
#include "functions/scalar.h"
#include "types/interval_text.h"

// Dates, timestamps and intervals from their fields.
namespace skiff {
namespace {
using enum TypeId;

OnBadRow on_bad_field(bool strict) {
  if (!strict) return {};
  return [](std::span<const Value> fields) {
    if (fields.size() > 5 && fields[5].as_long() / kMicrosPerSecond == 60 &&
        fields[5].as_long() > kMicrosPerMinute)
      throw SparkError(ErrorKind::kDateTime, "INVALID_FRACTION_OF_SECOND",
                       "The 60th second cannot have a fraction.");
    throw SparkError(ErrorKind::kDateTime, "DATETIME_FIELD_OUT_OF_BOUNDS.WITH_SUGGESTION",
                     "The fields do not make a real date or time.");
  };
}

std::optional<int64_t> make_date(int32_t year, int32_t month, int32_t day) {
  if (!is_valid_date({year, month, day})) return std::nullopt;
  const int64_t days = days_from_civil({year, month, day});
  return fits_slot(days, Physical::kInt32) ? std::optional(days) : std::nullopt;
}

FunctionEntry making_timestamp(std::string_view description, std::optional<TypeId> fixed_type, bool lenient) {
  return overloaded(
      description, fixed_type ? 2 : 1, fixed_type == kTimestampNtz ? 6 : 7, [=](const CallSite& call) {
        const TypeId type = fixed_type.value_or(call.settings.timestamp_type);
        if (const size_t given = call.arguments.size(); given < 6) {
          if (given > (fixed_type == kTimestampNtz ? 2 : 3))
            throw_argument_count(call.name, "a date and a time, or 6", given);
          return bind_date_at_time(call, fixed_type.value_or(kTimestamp));
        }
        const bool strict = call.settings.ansi && !lenient;
        const auto make = [type](int32_t year, int32_t month, int32_t day, int64_t hour, int64_t minute,
                                 int64_t micros, std::string_view zone) -> std::optional<int64_t> {
          const auto date = make_date(year, month, day);
          if (!date || hour < 0 || hour > 23 || minute < 0 || minute > 59 || micros < 0 ||
              micros > kMicrosPerMinute)
            return std::nullopt;
          const Int128 local = (Int128{*date} * kMicrosPerDay) + (hour * kMicrosPerHour) +
                               (minute * kMicrosPerMinute) + micros;
          if (!fits_slot(local, Physical::kInt64)) return std::nullopt;
          return (type == kTimestamp ? recent_zone(zone) : TimeZone::utc())
              .to_utc(static_cast<int64_t>(local));
        };
        return bind_scalar(
            call, {kInt, kInt, kInt, kInt, kInt, Type::decimal(16, 6), kString}, type,
            with_defaults(lift(make, on_bad_field(strict)), 7, {Value::of_string(call.settings.time_zone)}),
            kRaises | only_if(!strict, kNullable));
      });
}

Int128 checked(Int128 total, Physical slot) {
  if (fits_slot(total, slot)) return total;
  throw SparkError(ErrorKind::kArithmetic, "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION",
                   "The interval is out of range.");
}

Int128 make_months(Int128 years, Int128 months) { return checked((years * 12) + months, Physical::kInt32); }

Int128 make_micros(Int128 days, Int128 hours, Int128 minutes, Int128 micros) {
  return checked((days * kMicrosPerDay) + (hours * kMicrosPerHour) + (minutes * kMicrosPerMinute) + micros,
                 Physical::kInt64);
}

std::optional<Int128> make_interval(Int128 years, Int128 months, Int128 weeks, Int128 days, Int128 hours,
                                    Int128 minutes, Int128 micros) {
  months += years * 12;
  days += weeks * 7;
  micros += (hours * kMicrosPerHour) + (minutes * kMicrosPerMinute);
  if (!fits_slot(months, Physical::kInt32) || !fits_slot(days, Physical::kInt32) ||
      !fits_slot(micros, Physical::kInt64))
    return std::nullopt;
  return pack_interval(
      {static_cast<int32_t>(months), static_cast<int32_t>(days), static_cast<int64_t>(micros)});
}

ScalarFunction bind_make_interval(const CallSite& call) {
  const bool strict = call.settings.ansi && call.name == "make_interval";
  const OnBadRow fail = [](std::span<const Value> /*fields*/) { throw_overflow("INTERVAL"); };
  return bind_scalar(
      call, {kInt, kInt, kInt, kInt, kInt, kInt, Type::decimal(18, 6)}, kCalendarInterval,
      with_defaults(lift(make_interval, strict ? fail : nullptr), 7, std::vector(7, Value::of_int(0))),
      strict ? kRaises : kNullable);
}

/// Every field may be left out; the last, if there are seconds, is those.
FunctionEntry making_interval(std::string_view description, TypeId type, size_t fields,
                              const Kernel& kernel) {
  std::vector<Type> parameters(fields, kInt);
  if (type != kYearMonthInterval) parameters.back() = Type::decimal(18, 6);
  return fixed(description, parameters, type, kernel, kRaises, std::vector(fields, Value::of_int(0)));
}
}  // namespace

void register_datetime_construction(FunctionRegistry& registry) {
  registry.add({"make_date"},
               overloaded("A date, from its year, month and day.", 3, 3, [](const CallSite& call) {
                 const bool strict = call.settings.ansi;
                 return bind_scalar(call, {kInt}, kDate, lift(make_date, on_bad_field(strict)),
                                    strict ? kRaises : kNullable);
               }));
  registry.add({"make_timestamp"},
               making_timestamp("A timestamp, from its fields and a zone.", std::nullopt, false));
  registry.add({"try_make_timestamp"},
               making_timestamp("As make_timestamp, but NULL for bad fields.", std::nullopt, true));
  registry.add({"make_timestamp_ltz"},
               making_timestamp("As make_timestamp, always with a zone.", kTimestamp, false));
  registry.add({"make_timestamp_ntz"},
               making_timestamp("As make_timestamp, always without a zone.", kTimestampNtz, false));
  registry.add({"try_make_timestamp_ltz"},
               making_timestamp("As make_timestamp_ltz, but NULL for bad fields.", kTimestamp, true));
  registry.add({"try_make_timestamp_ntz"},
               making_timestamp("As make_timestamp_ntz, but NULL for bad fields.", kTimestampNtz, true));
  registry.add({"make_ym_interval"},
               making_interval("An interval of years and months.", kYearMonthInterval, 2, lift(make_months)));
  registry.add({"make_dt_interval"}, making_interval("An interval of days, hours, minutes and seconds.",
                                                     kDayTimeInterval, 4, lift(make_micros)));
  registry.add({"make_interval"},
               overloaded("An interval of years, months, weeks, days, hours, minutes and seconds.", 0, 7,
                          bind_make_interval));
  registry.add({"try_make_interval"},
               overloaded("As make_interval, but NULL if it overflows.", 1, 7, bind_make_interval));
}
}  // namespace skiff
