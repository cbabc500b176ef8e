#include <algorithm>
#include <cmath>

#include "casts/conversion.h"
#include "functions/math/family.h"
#include "functions/scalar.h"
#include "types/decimal.h"
#include "types/real_text.h"

namespace skiff {
namespace {
using enum TypeId;

/// Drops `digits` digits of an unscaled value, then pads it with `zeros`.
std::optional<Int128> round_digits(Int128 value, int digits, int zeros, Rounding rounding) {
  return shift_decimal(value, -digits, rounding).and_then([&](Int128 kept) {
    return shift_decimal(kept, zeros);
  });
}

/// Rounds the double's shortest text, as Spark does, so that 2.675 rounds up although the double is below it.
double round_real(double value, int places, Rounding rounding) {
  if (!std::isfinite(value)) return value;
  const auto digits = double_to_decimal(value, places, rounding);
  if (digits && places >= 0 && places <= 15 && fits_precision(*digits, 15))
    return static_cast<double>(static_cast<int64_t>(*digits)) /
           static_cast<double>(static_cast<int64_t>(kPowersOfTen[places]));
  return digits ? parse_double(str_cat(format_decimal(*digits, 0), 'e', -places)).value_or(value) : value;
}

ScalarFunction round_decimal(const CallSite& call, const Type& given, int places, Rounding rounding) {
  const int scale = std::clamp(places, 0, given.scale());
  const int whole = std::max(given.precision() - given.scale() + 1, -places + 1);
  const Type type = bounded_decimal(whole + scale, scale);
  if (type.physical() == Physical::kInt64 && given.physical() == Physical::kInt64 && places >= 0 &&
      scale < given.scale() && rounding == Rounding::kHalfUp) {
    const auto divisor = static_cast<int64_t>(kPowersOfTen[given.scale() - scale]);
    const auto narrow = [divisor](int64_t value) {
      const auto half = static_cast<uint64_t>(value < 0 ? -divisor / 2 : divisor / 2);
      return static_cast<int64_t>(static_cast<uint64_t>(value) + half) / divisor;
    };
    return bind_scalar(call, {given, kInt}, type, lift(narrow), kNullable);
  }
  const auto kernel = [=, digits = given.scale() - std::min(places, given.scale())](Int128 value) {
    const auto result = round_digits(value, digits, std::max(0, -places), rounding);
    if (!result) throw_too_many_digits(format_decimal(value, given.scale()), type);
    return *result;
  };
  return bind_scalar(call, {given, kInt}, type, lift(kernel),
                     kNullable | only_if(whole + scale > Type::kMaxPrecision, kRaises));
}

int places_of(const CallSite& call) {
  constexpr int64_t kBeyondAnyDigit = 400;
  if (call.arguments.size() < 2) return 0;
  constant_argument(call, 1);
  const auto places = constant_as(call, 1, kInt);
  return places ? static_cast<int>(std::clamp(places->as_long(), -kBeyondAnyDigit, kBeyondAnyDigit)) : 0;
}

ScalarFunction bind_round(const CallSite& call, Rounding rounding) {
  const Type type = numeric_type(call, 0);
  const int places = places_of(call);
  if (type.is(kDecimal)) return round_decimal(call, type, places, rounding);
  if (type.is_floating())
    return bind_scalar(call, {type, kInt}, type,
                       lift([=](double value) { return round_real(value, places, rounding); }), kNullable);
  const int digits = std::max(0, -places);
  const bool checked = call.settings.ansi && digits > 0;
  return bind_scalar(call, {type, kInt}, type, lift([=](Int128 value) {
                       const Int128 result = round_digits(value, digits, digits, rounding).value_or(0);
                       if (checked && !fits_slot(result, type.physical())) throw_overflow(type.sql());
                       return result;
                     }),
                     kNullable | only_if(checked, kRaises));
}

ScalarFunction bind_floor_or_ceiling(const CallSite& call, Rounding rounding) {
  const Type type = numeric_type(call, 0);
  if (call.arguments.size() == 2 && (!type_of(call, 1).is(kInt) || literal_argument(call, 1).is_null()))
    throw_not_literal(call, 1);
  if (call.arguments.size() == 2)
    return round_decimal(call, type_of(call, 0).is_numeric() ? decimal_type_for(type) : Type::decimal(38, 18),
                         places_of(call), rounding);
  if (type.is(kDecimal) && type.scale() > 0) return round_decimal(call, type, 0, rounding);
  if (!type.is_floating()) {
    const Type same = type.is(kDecimal) ? type : kLong;
    return bind_scalar(
        call, {same}, same, [](const KernelCall& batch) { return batch.arguments[0]; }, kNullable);
  }
  return bind_scalar(call, {kDouble}, kLong, lift([up = rounding == Rounding::kCeiling](double value) {
                       const double whole = up ? std::ceil(value) : std::floor(value);
                       return std::abs(whole) < 0x1p63 ? static_cast<int64_t>(whole)
                                                       : saturate_to_long(whole);
                     }),
                     kNullable);
}
}  // namespace

void register_rounding(FunctionRegistry& registry) {
  const auto entry = [](std::string_view description, auto bind, Rounding rounding) {
    return overloaded(description, 1, 2, [=](const CallSite& call) { return bind(call, rounding); });
  };
  registry.add({"round"}, entry("The number rounded to some places, ties away from zero.", bind_round,
                                Rounding::kHalfUp));
  registry.add({"bround"},
               entry("The number rounded to some places, ties to even.", bind_round, Rounding::kHalfEven));
  registry.add({"floor"}, entry("The number rounded down.", bind_floor_or_ceiling, Rounding::kFloor));
  registry.add({"ceil", "ceiling"},
               entry("The number rounded up.", bind_floor_or_ceiling, Rounding::kCeiling));
}
}  // namespace skiff
