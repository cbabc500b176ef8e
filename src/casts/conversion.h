#pragma once
#include "casts/cast.h"
#include "types/time_zone.h"
#include "vector/lift.h"

// The parts of `make_cast_kernel`, one for each kind of source.
namespace skiff {
struct Conversion {
  Type from;
  Type to;
  CastMode mode;
  const TimeZone* zone;
  int64_t now_micros;

  /// In ANSI mode these raise CAST_INVALID_INPUT, CAST_OVERFLOW and NUMERIC_VALUE_OUT_OF_RANGE.
  OnBadRow on_malformed() const;
  OnBadRow on_overflow() const;
  OnBadRow on_too_many_digits() const;
  /// For a kernel that raises only through the above.
  CastKernel checked(Kernel kernel) const { return {std::move(kernel), mode == CastMode::kAnsi, false}; }
  static CastKernel total(Kernel kernel) { return {std::move(kernel), false, false}; }
};

/// From a boolean or a number.
CastKernel convert_number(const Conversion& conversion);
/// From a date, time, timestamp or interval, or to one from a number.
CastKernel convert_temporal(const Conversion& conversion);
CastKernel convert_from_string(const Conversion& conversion);
CastKernel convert_to_string(const Conversion& conversion);

/// Whether an integer fits a slot of up to 64 bits.
inline bool fits_slot(Int128 value, Physical physical) {
  const Int128 limit = Int128{1} << ((8 << static_cast<int>(physical)) - 1);
  return value >= -limit && value < limit;
}
/// Java's `(long) value`.
int64_t saturate_to_long(double value);
/// NUMERIC_VALUE_OUT_OF_RANGE for a value, given as text, that has too many digits for a decimal type.
[[noreturn]] void throw_too_many_digits(const std::string& value, const Type& type);
}  // namespace skiff
