#pragma once
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "types/type.h"

// Arithmetic on unscaled decimal values. An empty result needs more than 38 digits.
namespace skiff {
inline constexpr std::array<Int128, Type::kMaxPrecision + 1> kPowersOfTen = [] {
  std::array<Int128, Type::kMaxPrecision + 1> powers{1};
  for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
  return powers;
}();

inline bool fits_precision(Int128 value, int precision) {
  return value < kPowersOfTen[precision] && value > -kPowersOfTen[precision];
}
/// At least 1.
int count_digits(Int128 value);

enum class Rounding : uint8_t { kHalfUp, kHalfEven, kDown, kFloor, kCeiling };

/// `value * 10^shift`; a negative shift rounds.
std::optional<Int128> shift_decimal(Int128 value, int shift, Rounding rounding = Rounding::kHalfUp);
/// `dividend * 10^shift / divisor`, with a shift of either sign. Requires: `divisor` is not 0.
std::optional<Int128> divide_decimals(Int128 dividend, Int128 divisor, int shift,
                                      Rounding rounding = Rounding::kHalfUp);
/// `left * right / 10^drop`, rounded half up.
std::optional<Int128> multiply_decimals(Int128 left, Int128 right, int drop);
/// The sum at `scale`, rounded half up. Requires: `scale` is at most the greater of the two.
std::optional<Int128> add_decimals(Int128 left, int left_scale, Int128 right, int right_scale, int scale);
/// The remainder at the greater scale, with the dividend's sign. Requires: `right` is not 0.
Int128 decimal_remainder(Int128 left, int left_scale, Int128 right, int right_scale);

/// A number as it was written: `digits * 10^exponent`.
struct DecimalText {
  bool negative = false;
  std::string digits;  ///< Without leading zeros, so empty for 0.
  int64_t exponent = 0;

  /// Unscaled at `scale`.
  std::optional<Int128> at_scale(int scale, Rounding rounding = Rounding::kHalfUp) const;
};
/// Reads what Java's BigDecimal reads: "-1.50", ".5", "1e3". Empty if `text` is anything else.
std::optional<DecimalText> parse_decimal(std::string_view text);
/// Plain notation with exactly `scale` digits after the point.
std::string format_decimal(Int128 value, int scale);
/// As BigDecimal.toString, which turns to scientific notation below 1E-6.
std::string format_decimal_scientific(Int128 value, int scale);

/// The nearest double or float.
double decimal_to_double(Int128 value, int scale);
float decimal_to_float(Int128 value, int scale);
/// Rounds the double's shortest text, as Spark does. Also empty for NaN and infinity.
std::optional<Int128> double_to_decimal(double value, int scale, Rounding rounding = Rounding::kHalfUp);

/// Spark's result type for a computed precision and scale: past 38 digits the scale gives way, down to 6.
Type adjusted_decimal(int precision, int scale);
/// Both are cut to 38.
Type bounded_decimal(int precision, int scale);
/// The decimal type that Spark uses for a numeric type; a decimal is itself.
Type decimal_type_for(const Type& numeric);
}  // namespace skiff
