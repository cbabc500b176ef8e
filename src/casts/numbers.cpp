#include <algorithm>
#include <cmath>

#include "casts/coercion.h"
#include "casts/conversion.h"
#include "casts/narrow.h"
#include "types/decimal.h"

namespace skiff {
namespace {
Kernel plain_conversion() {
  return [](const KernelCall& call) {
    return convert_slots(call.arguments[0], call.type, call.type.physical());
  };
}

CastKernel real_to_integer(const Conversion& conversion) {
  const Physical target = conversion.to.physical();
  if (conversion.mode == CastMode::kLegacy) {
    return Conversion::total(lift([target](double value) {
      const int64_t whole = saturate_to_long(value);  // Java reaches the small types by way of int.
      return target == Physical::kInt64 ? whole : std::clamp<int64_t>(whole, INT32_MIN, INT32_MAX);
    }));
  }
  const Kernel row_by_row = lift(
      [target](double value) {
        const int64_t whole = saturate_to_long(value);
        return std::abs(value) <= 0x1p63 && fits_slot(whole, target) ? std::optional(whole) : std::nullopt;
      },
      conversion.on_overflow());
  const Kernel unchecked = lift([](double value) { return static_cast<int64_t>(value); });
  const double bound = std::ldexp(1, (8 << static_cast<int>(target)) - 1);
  return conversion.checked([=](const KernelCall& call) {
    const Vector& reals = *call.arguments[0];
    if (reals.physical != Physical::kDouble) return row_by_row(call);
    int64_t misfits = 0;
    for (const double value : std::span(reals.data<double>(), reals.size))
      misfits += std::abs(value) < bound ? 0 : 1;
    return misfits == 0 ? unchecked(call) : row_by_row(call);
  });
}

CastKernel to_integer(const Conversion& conversion) {
  const Type& from = conversion.from;
  const Physical target = conversion.to.physical();
  const bool wraps = conversion.mode == CastMode::kLegacy;
  if (from.is_floating()) return real_to_integer(conversion);
  if (!from.is(TypeId::kDecimal) && (wraps || from.physical() <= target))
    return Conversion::total(plain_conversion());
  const Int128 unit = kPowersOfTen[from.scale()];
  const Kernel row_by_row = lift(
      [=](Int128 value) {
        const Int128 whole = value / unit;
        return wraps || fits_slot(whole, target) ? std::optional(whole) : std::nullopt;
      },
      conversion.on_overflow());
  return conversion.checked([=](const KernelCall& call) {
    const bool fits = unit == 1 && magnitude_of(*call.arguments[0]) < 8 << static_cast<int>(target);
    return fits ? convert_slots(call.arguments[0], call.type, target) : row_by_row(call);
  });
}

CastKernel to_real(const Conversion& conversion) {
  if (!conversion.from.is(TypeId::kDecimal)) return Conversion::total(plain_conversion());
  const int scale = conversion.from.scale();
  if (conversion.to.is(TypeId::kFloat))
    return Conversion::total(lift([scale](Int128 value) { return decimal_to_float(value, scale); }));
  return Conversion::total([scale](const KernelCall& call) {
    if (VectorPtr result = narrow_to_double(call, scale)) return result;
    return map_rows(call, [scale](Int128 value) { return decimal_to_double(value, scale); });
  });
}

CastKernel to_decimal(const Conversion& conversion) {
  const int precision = conversion.to.precision();
  const int scale = conversion.to.scale();
  const auto bounded = [precision](std::optional<Int128> value) {
    return value && fits_precision(*value, precision) ? value : std::nullopt;
  };
  if (conversion.from.is_floating()) {
    return conversion.checked(lift([=](double value) { return bounded(double_to_decimal(value, scale)); },
                                   conversion.on_too_many_digits()));
  }
  const int shift = scale - conversion.from.scale();
  const bool safe = !cast_may_give_null(conversion.from, conversion.to);
  const int max_bits = safe ? 64 : magnitude_of(kPowersOfTen[precision]) - 1;
  const Kernel row_by_row = lift([=](Int128 value) { return bounded(shift_decimal(value, shift)); },
                                 conversion.on_too_many_digits());
  Kernel kernel = [=](const KernelCall& call) {
    const VectorPtr result = shift >= 0 ? narrow_scale(call, kPowersOfTen[shift], max_bits) : nullptr;
    return result ? result : row_by_row(call);
  };
  return safe ? Conversion::total(std::move(kernel)) : conversion.checked(std::move(kernel));
}

Kernel integer_to_bytes(size_t bytes) {
  return lift([bytes](int64_t value) {
    std::string text(bytes, '\0');
    for (size_t i = bytes; i-- > 0; value >>= 8) text[i] = static_cast<char>(value);
    return text;
  });
}
}  // namespace

CastKernel convert_number(const Conversion& conversion) {
  const Type& to = conversion.to;
  if (to.is_integral()) return to_integer(conversion);
  if (to.is_floating()) return to_real(conversion);
  if (to.is(TypeId::kDecimal)) return to_decimal(conversion);
  if (to.is(TypeId::kBinary))
    return Conversion::total(integer_to_bytes(slot_bytes(conversion.from.physical())));
  return Conversion::total(lift([](double value) { return value != 0; }));
}
}  // namespace skiff
