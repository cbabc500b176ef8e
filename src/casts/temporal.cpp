#include <cmath>

#include "casts/coercion.h"
#include "casts/conversion.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/interval_text.h"

namespace skiff {
namespace {
using enum TypeId;

std::optional<int64_t> if_fits(std::optional<Int128> value, Physical physical) {
  if (!value || !fits_slot(*value, physical)) return std::nullopt;
  return static_cast<int64_t>(*value);
}

/// The least difference between two values of an interval type.
int64_t interval_step(const Type& type) {
  return type.end_field() == IntervalField::kSecond ? 1 : interval_unit(type.end_field());
}

/// For casts that raise in the legacy mode too.
Conversion strictly(Conversion conversion) {
  if (conversion.mode == CastMode::kLegacy) conversion.mode = CastMode::kAnsi;
  return conversion;
}

/// A count of `unit`s as a number. An integer is rounded by `rounding`.
CastKernel count_to_number(const Conversion& conversion, int64_t unit, bool keeps_fraction,
                           Rounding rounding) {
  const Type to = conversion.to;
  if (to.is_floating())
    return Conversion::total(lift([unit](double value) { return value / static_cast<double>(unit); }));
  if (to.is_integral()) {
    return conversion.checked(
        lift([=](int64_t value) { return if_fits(divide_decimals(value, unit, 0, rounding), to.physical()); },
             conversion.on_overflow()));
  }
  return conversion.checked(lift(
      [=](int64_t value) {
        const auto result =
            divide_decimals(keeps_fraction ? value : value - (value % unit), unit, to.scale());
        return result && fits_precision(*result, to.precision()) ? result : std::nullopt;
      },
      conversion.on_too_many_digits()));
}

CastKernel number_to_timestamp(const Conversion& conversion) {
  const Type& from = conversion.from;
  if (from.is(kBoolean)) return Conversion::total(lift([](int64_t value) { return value; }));
  if (from.is_floating()) {
    const bool saturates = conversion.mode == CastMode::kLegacy;
    return conversion.checked(lift(
        [saturates](double seconds) -> std::optional<int64_t> {
          const double micros = seconds * kMicrosPerSecond;
          if (std::abs(micros) < 0x1p63) return static_cast<int64_t>(micros);
          if (!saturates || !std::isfinite(seconds)) return std::nullopt;
          return micros < 0 ? INT64_MIN : INT64_MAX;
        },
        [malformed = conversion.on_malformed(),
         overflow = conversion.on_overflow()](std::span<const Value> values) {
          if (malformed) (std::isfinite(values[0].real()) ? overflow : malformed)(values);
        }));
  }
  return Conversion::total(lift([scale = from.scale(), wraps = from.is(kDecimal)](Int128 seconds) {
    const Int128 micros = shift_decimal(seconds, 6 - scale, Rounding::kDown).value_or(0);
    return wraps ? micros : std::clamp<Int128>(micros, INT64_MIN, INT64_MAX);
  }));
}

CastKernel number_to_interval(const Conversion& conversion) {
  const int64_t unit = interval_unit(conversion.to.end_field());
  const auto convert = [unit, scale = conversion.from.scale(), target = conversion.to.physical()](
                           Int128 value) { return if_fits(multiply_decimals(value, unit, scale), target); };
  return conversion.checked(lift(convert, conversion.on_overflow()));
}

CastKernel between_datetimes(const Conversion& conversion) {
  const TimeZone* source = conversion.from.is(kTimestamp) ? conversion.zone : &TimeZone::utc();
  const TimeZone* target = conversion.to.is(kTimestamp) ? conversion.zone : &TimeZone::utc();
  if (conversion.to.is(kDate))
    return Conversion::total(
        lift([source](int64_t micros) { return day_of_micros(source->to_local(micros)); }));
  if (!conversion.from.is(kDate))
    return Conversion::total(lift([=](int64_t micros) { return target->to_utc(source->to_local(micros)); }));
  // Only a date beyond the year 294247 is bad. Null stands for it, so that comparisons can be pushed down.
  return Conversion::total(lift([target](int32_t days) -> std::optional<int64_t> {
    int64_t local = 0;
    if (__builtin_mul_overflow(days, kMicrosPerDay, &local)) return std::nullopt;
    return target->to_utc(local);
  }));
}

CastKernel truncate_to(int64_t unit) {
  return Conversion::total(lift([unit](int64_t value) { return value - (value % unit); }));
}
}  // namespace

std::optional<Value> cast_special_datetime(const Value& constant, const Type& to,
                                           const SqlSettings& settings) {
  if (!constant.type().is(kString) || !is_datetime(to)) return std::nullopt;
  return parse_special_datetime(constant.bytes(), to.id(), TimeZone::named(settings.time_zone),
                                settings.now_micros)
      .transform([&](int64_t slot) { return Value::of_integer(to, slot); });
}

CastKernel convert_temporal(const Conversion& conversion) {
  const Type& from = conversion.from;
  const Type& to = conversion.to;
  if (is_datetime(from) && is_datetime(to)) return between_datetimes(conversion);
  if (is_ansi_interval(from)) {
    if (is_ansi_interval(to)) return truncate_to(interval_step(to));
    return count_to_number(strictly(conversion), interval_unit(from.end_field()),
                           from.end_field() == IntervalField::kSecond, Rounding::kDown);
  }
  if (is_ansi_interval(to)) return number_to_interval(strictly(conversion));
  if (to.is(kTimestamp)) return number_to_timestamp(conversion);
  if (to.is(kTime)) return truncate_to(static_cast<int64_t>(kPowersOfTen[9 - to.precision()]));
  if (from.is(kDate)) return Conversion::total(lift([](int32_t) { return std::optional<int8_t>(); }));
  if (to.is(kBoolean)) return Conversion::total(lift([](int64_t micros) { return micros != 0; }));
  return count_to_number(conversion, from.is(kTime) ? kMicrosPerSecond * 1000 : kMicrosPerSecond, true,
                         Rounding::kFloor);
}
}  // namespace skiff
