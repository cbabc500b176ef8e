#include <cmath>

#include "casts/conversion.h"
#include "functions/datetime/shift.h"
#include "functions/math/arithmetic.h"
#include "types/decimal.h"
#include "types/interval_text.h"

namespace skiff {
namespace {
using enum TypeId;
using enum Operation;

bool is_interval(const Type& type) { return is_ansi_interval(type) || type.is(kCalendarInterval); }
bool is_timestamp(const Type& type) { return type.is(kTimestamp) || type.is(kTimestampNtz); }

std::optional<Int128> if_fits_slot(std::optional<Int128> value, const Type& type) {
  return value && fits_slot(*value, type.physical()) ? value : std::nullopt;
}

/// As Java's Period.between.
Int128 months_and_days_between(int32_t end_day, int32_t start_day) {
  const CivilDate end = civil_from_days(end_day);
  const CivilDate start = civil_from_days(start_day);
  const int32_t months = ((end.year - start.year) * 12) + end.month - start.month;
  const int32_t days = end.day - start.day;
  if (months > 0 && days < 0)
    return pack_interval({months - 1, static_cast<int32_t>(end_day - add_months(start_day, months - 1)), 0});
  if (months < 0 && days > 0)
    return pack_interval({months + 1, days - days_in_month(end.year, end.month), 0});
  return pack_interval({months, days, 0});
}

/// Binds an operator whose operands are in a fixed order, to which those of `+` and `*` may be swapped.
class TemporalBinder {
 public:
  TemporalBinder(const CallSite& call, Arithmetic arithmetic, bool swapped)
      : call_(call),
        arithmetic_(arithmetic),
        swapped_(swapped),
        left_(type_of(call, swapped ? 1 : 0)),
        right_(type_of(call, swapped ? 0 : 1)),
        sign_(arithmetic.operation == kSubtract ? -1 : 1) {}

  std::optional<ScalarFunction> bind() const {
    if (arithmetic_.operation <= kSubtract) return bind_sum();
    if (!is_interval(left_)) return std::nullopt;
    if (arithmetic_.operation <= kDivide)
      return left_.is(kCalendarInterval) ? scale_calendar() : scale_interval();
    if (arithmetic_.operation != kQuotient || !is_ansi_interval(left_) ||
        (left_.id() != right_.id() && !right_.is(kNull)))
      return std::nullopt;
    const auto quotient = [](Int128 left, Int128 right) {
      return right == 0 ? std::nullopt : if_fits_slot(left / right, kLong);
    };
    return finish(left_, right_.is(kNull) ? left_ : right_, kLong,
                  lift(quotient, arithmetic_.on_bad_row(kLong)), kNullable);
  }

 private:
  std::optional<ScalarFunction> bind_sum() const {
    if (is_interval(left_) || (left_.is(kNull) && is_interval(right_))) {
      const auto type = common_type(left_, right_, true);
      if (type && is_interval(*type)) return add_intervals(*type);
      if (sign_ < 0 && left_.is(kDayTimeInterval) && right_.is(kYearMonthInterval)) return std::nullopt;
      if (is_ansi_interval(left_) && is_ansi_interval(right_)) throw_unexpected_type(call_, 0, "TIMESTAMP");
      return sign_ < 0 && is_interval(right_) ? std::optional(shift_instant()) : std::nullopt;
    }
    if (is_interval(right_)) {
      if (left_.is(kTime) && right_.is(kDayTimeInterval)) return shift_time();
      const bool whole_days = !right_.is(kDayTimeInterval) || right_.end_field() == IntervalField::kDay;
      return left_.is(kDate) && whole_days ? shift_date() : shift_instant();
    }
    if (sign_ > 0 && left_.is(kTime) && right_.is(kNull))
      return finish(left_, right_, kTime, constant_kernel(Value(kTime)));
    if (sign_ > 0 && is_datetime(left_) && right_.is(kNull)) {
      const Type type = timestamp_type(call_, swapped_ ? 1 : 0);
      return finish(type, right_, type, constant_kernel(Value(type)));
    }
    if (sign_ < 0 && (is_timestamp(left_) || is_timestamp(right_))) return subtract_timestamps();
    if (const auto type = common_type(left_, right_, true); sign_ < 0 && type && type->is(kTime)) {
      return finish(*type, *type, Type::interval(IntervalField::kHour, IntervalField::kSecond),
                    lift([](int64_t left, int64_t right) { return (left - right) / 1000; }));
    }
    if (sign_ < 0 && (right_.is(kDate) || (left_.is(kDate) && (right_.is(kString) || right_.is(kNull))))) {
      if (right_.is(kString) && !call_.settings.ansi) throw_unexpected_type(call_, 1, "INT");
      if (wants_calendar_intervals())
        return finish(kDate, kDate, kCalendarInterval, lift(months_and_days_between));
      const Type days = Type::interval(IntervalField::kDay, IntervalField::kDay);
      return finish(kDate, kDate, days,
                    lift([days](Int128 left,
                                Int128 right) { return if_fits_slot((left - right) * kMicrosPerDay, days); },
                         on_overflow()));
    }
    if (!left_.is(kDate)) return std::nullopt;
    if (!right_.is_integral() || right_.is(kLong)) throw_unexpected_type(call_, swapped_ ? 0 : 1, "INT");
    ScalarFunction function = finish(
        kDate, kInt, kDate, lift([sign = sign_](int64_t day, int64_t days) { return day + (days * sign); }));
    function.can_raise = false;
    return function;
  }

  bool wants_calendar_intervals() const { return call_.settings.flag("spark.sql.legacy.interval.enabled"); }

  ScalarFunction finish(Type left, Type right, Type type, Kernel kernel, Trait traits = kPlain) const {
    if (swapped_) {
      std::swap(left, right);
      kernel = [inner = std::move(kernel)](KernelCall batch) {
        const VectorPtr arguments[] = {batch.arguments[1], batch.arguments[0]};
        batch.arguments = arguments;
        return inner(batch);
      };
    }
    return bind_scalar(call_, {std::move(left), std::move(right)}, std::move(type), std::move(kernel),
                       traits | (arithmetic_.mode == CastMode::kTry ? kNullable : kRaises));
  }

  /// These raise whether or not ANSI mode is on.
  OnBadRow on_overflow(std::string_view condition = "ARITHMETIC_OVERFLOW") const {
    if (arithmetic_.mode == CastMode::kTry) return {};
    return [condition, divides = arithmetic_.divides()](std::span<const Value> values) {
      if (divides && values[1].integer() == 0 && values[1].real() == 0)
        throw SparkError(ErrorKind::kArithmetic, "INTERVAL_DIVIDED_BY_ZERO",
                         "An interval is divided by zero.");
      throw SparkError(ErrorKind::kArithmetic, condition,
                       "The resulting date, time or interval is out of range.");
    };
  }

  ScalarFunction add_intervals(const Type& type) const {
    const auto sum = [type, sign = sign_](Int128 left, Int128 right) -> std::optional<Int128> {
      if (is_ansi_interval(type)) return if_fits_slot(left + (right * sign), type);
      CalendarInterval total = unpack_interval(left);
      const CalendarInterval more = as_calendar(right, kCalendarInterval, sign);
      if (__builtin_add_overflow(total.months, more.months, &total.months) ||
          __builtin_add_overflow(total.days, more.days, &total.days) ||
          __builtin_add_overflow(total.microseconds, more.microseconds, &total.microseconds))
        return std::nullopt;
      return pack_interval(total);
    };
    return finish(
        type, type, type,
        lift(sum, is_ansi_interval(type) ? on_overflow("INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION")
                                         : on_overflow()));
  }

  ScalarFunction shift_date() const {
    const auto shift = [kind = right_.id(), sign = sign_, strict = arithmetic_.mode == CastMode::kAnsi](
                           int32_t day, Int128 slot) {
      const CalendarInterval by = as_calendar(slot, kind, sign);
      if (strict && by.microseconds != 0) {
        throw SparkError(ErrorKind::kIllegalArgument, "INVALID_INTERVAL_WITH_MICROSECONDS_ADDITION",
                         "An interval with hours, minutes or seconds cannot be added to a date.");
      }
      return if_fits_slot(add_months(day, by.months) + by.days + day_of_micros(by.microseconds), kDate);
    };
    return finish(kDate, right_, kDate, lift(shift, on_overflow()));
  }

  ScalarFunction shift_instant() const {
    const Type type = left_.is(kDate) ? kTimestamp : timestamp_type(call_, swapped_ ? 1 : 0);
    if (left_.is(kString) && right_.is(kYearMonthInterval))
      throw_mismatch(call_.name, "BINARY_OP_DIFF_TYPES", "a year-month interval cannot shift a string");
    if (!is_datetime(left_) && !left_.is(kString) && right_.is(kYearMonthInterval))
      throw_mismatch(call_.name, "BINARY_OP_DIFF_TYPES",
                     str_cat("its operands are ", left_.sql(), " and ", right_.sql()));
    Kernel kernel = lift(
        [kind = right_.id(), sign = sign_, zone = &zone_for(call_, type)](int64_t micros, Int128 slot) {
          return shift_timestamp(micros, as_calendar(slot, kind, sign), *zone);
        },
        on_overflow());
    if (!left_.is(kString)) return finish(type, right_, type, std::move(kernel));
    const Kernel print = make_cast_kernel(type, kString, CastMode::kAnsi, call_.settings).kernel;
    return finish(type, right_, kString, [=](const KernelCall& batch) {
      return run_kernel(print, {kernel({batch.arguments, batch.rows, type})}, kString);
    });
  }

  ScalarFunction shift_time() const {
    const auto shift = [sign = sign_](int64_t nanos, Int128 micros) {
      const Int128 moved = nanos + (micros * 1000 * sign);
      return moved >= 0 && moved < Int128{kMicrosPerDay} * 1000 ? std::optional(moved) : std::nullopt;
    };
    return finish(left_, right_, right_.end_field() == IntervalField::kSecond ? kTime : left_,
                  lift(shift, on_overflow("DATETIME_OVERFLOW")));
  }

  ScalarFunction subtract_timestamps() const {
    if (!call_.settings.ansi && (left_.is(kString) || right_.is(kString)))
      throw_unexpected_type(call_, left_.is(kString) ? 0 : 1, "TIMESTAMP");
    const Type type = left_.is(kTimestamp) || right_.is(kTimestamp) ? kTimestamp : kTimestampNtz;
    if (wants_calendar_intervals()) {
      return finish(type, type, kCalendarInterval, lift([](Int128 left, Int128 right) {
                      return pack_interval({0, 0, static_cast<int64_t>(left - right)});
                    }));
    }
    const auto difference = [zone = &zone_for(call_, type)](int64_t left, int64_t right) {
      return if_fits_slot(Int128{zone->to_local(left)} - zone->to_local(right), kLong);
    };
    return finish(type, type, kDayTimeInterval, lift(difference, on_overflow()));
  }

  ScalarFunction scale_interval() const {
    const Type factor = numeric_type(call_, swapped_ ? 0 : 1);
    const Type type = left_.id();
    const bool divides = arithmetic_.divides();
    const OnBadRow on_bad_row =
        on_overflow(divides && factor.is_integral() ? "INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION"
                                                    : "INTERVAL_ARITHMETIC_OVERFLOW.WITHOUT_SUGGESTION");
    if (factor.is_floating()) {
      const auto scale = [=](double interval, double number) {
        const double result = std::round(divides ? interval / number : interval * number);
        return std::abs(result) <= 0x1p63 ? if_fits_slot(static_cast<Int128>(result), type) : std::nullopt;
      };
      return finish(left_, factor, type, lift(scale, on_bad_row));
    }
    const auto scale = [=, digits = factor.scale()](Int128 interval, Int128 number) {
      if (!divides) return if_fits_slot(multiply_decimals(interval, number, digits), type);
      return number == 0 ? std::nullopt : if_fits_slot(divide_decimals(interval, number, digits), type);
    };
    return finish(left_, factor, type, lift(scale, on_bad_row));
  }

  ScalarFunction scale_calendar() const {
    const auto scale = [divides = arithmetic_.divides()](Int128 slot,
                                                         double number) -> std::optional<Int128> {
      const CalendarInterval value = unpack_interval(slot);
      const auto times = [&](auto part) {
        return divides ? static_cast<double>(part) / number : static_cast<double>(part) * number;
      };
      const double months = times(value.months);
      const double days = times(value.days);
      const double micros =
          std::round(times(value.microseconds) + ((days - std::trunc(days)) * kMicrosPerDay));
      if (!(std::abs(months) < 0x1p31 && std::abs(days) < 0x1p31 && std::abs(micros) < 0x1p63))
        return std::nullopt;
      return pack_interval(
          {static_cast<int32_t>(months), static_cast<int32_t>(days), static_cast<int64_t>(micros)});
    };
    return finish(left_, kDouble, left_, lift(scale, call_.settings.ansi ? on_overflow() : OnBadRow()),
                  kNullable);
  }

  const CallSite& call_;
  Arithmetic arithmetic_;
  bool swapped_;
  Type left_;
  Type right_;
  int sign_;
};
}  // namespace

std::optional<ScalarFunction> bind_temporal_arithmetic(const CallSite& call, Arithmetic arithmetic) {
  if (auto function = TemporalBinder(call, arithmetic, false).bind()) return function;
  if (arithmetic.operation != kAdd && arithmetic.operation != kMultiply) return std::nullopt;
  return TemporalBinder(call, arithmetic, true).bind();
}
}  // namespace skiff
