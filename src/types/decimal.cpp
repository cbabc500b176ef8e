#include "types/decimal.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr int kMaxDigits = Type::kMaxPrecision;

UInt128 magnitude(Int128 value) { return value < 0 ? -static_cast<UInt128>(value) : value; }

struct UInt256 {
  UInt128 high = 0;
  UInt128 low = 0;

  auto operator<=>(const UInt256&) const = default;
  UInt256 operator+(const UInt256& other) const {
    const UInt128 sum = low + other.low;
    return {high + other.high + (sum < low ? 1 : 0), sum};
  }
  UInt256 operator-(const UInt256& other) const {
    return {high - other.high - (low < other.low ? 1 : 0), low - other.low};
  }
};

UInt256 full_product(UInt128 left, UInt128 right) {
  const auto low = [](UInt128 value) { return UInt128{static_cast<uint64_t>(value)}; };
  const auto middle = [](UInt128 value) { return UInt256{value >> 64, value << 64}; };
  return UInt256{(left >> 64) * (right >> 64), low(left) * low(right)} + middle(low(left) * (right >> 64)) +
         middle((left >> 64) * low(right));
}

/// `value * 10^shift`, if that is under 2^255.
std::optional<UInt256> scale_up(UInt128 value, int shift) {
  UInt256 result{0, value};
  for (; shift > 0; shift -= kMaxDigits) {
    const UInt128 factor = kPowersOfTen[std::min(shift, kMaxDigits)];
    UInt128 high = 0;
    if (__builtin_mul_overflow(result.high, factor, &high)) return std::nullopt;
    result = full_product(result.low, factor);
    if (__builtin_add_overflow(result.high, high, &result.high) || result.high >> 127 != 0)
      return std::nullopt;
  }
  return result;
}

/// The quotient and the remainder. Requires: `divisor` is under 2^255.
std::pair<UInt256, UInt256> long_divide(UInt256 dividend, const UInt256& divisor) {
  if (dividend.high == 0 && divisor.high == 0) {
    const UInt128 quotient = dividend.low / divisor.low;
    return {{0, quotient}, {0, dividend.low - (quotient * divisor.low)}};
  }
  if (divisor.high == 0 && divisor.low >> 64 == 0) {
    const UInt128 upper = ((dividend.high % divisor.low) << 64) | (dividend.low >> 64);
    const UInt128 lower = ((upper % divisor.low) << 64) | static_cast<uint64_t>(dividend.low);
    return {{dividend.high / divisor.low, ((upper / divisor.low) << 64) | (lower / divisor.low)},
            {0, lower % divisor.low}};
  }
  UInt256 rest;
  for (int bit = 0; bit < 256; ++bit) {
    rest = rest + rest + UInt256{0, dividend.high >> 127};
    dividend = dividend + dividend;
    if (rest >= divisor) {
      rest = rest - divisor;
      dividend.low |= 1;
    }
  }
  return {dividend, rest};
}

/// Whether an inexact magnitude goes up. `half` compares what was cut off with one half.
bool rounds_away(Rounding rounding, std::strong_ordering half, bool odd, bool negative) {
  switch (rounding) {
    case Rounding::kHalfUp:
      return half >= 0;
    case Rounding::kHalfEven:
      return half > 0 || (half == 0 && odd);
    case Rounding::kFloor:
      return negative;
    case Rounding::kCeiling:
      return !negative;
    default:
      return false;
  }
}

std::optional<Int128> with_sign(const UInt256& value, bool negative) {
  if (value >= UInt256{0, static_cast<UInt128>(kPowersOfTen[kMaxDigits])}) return std::nullopt;
  return negative ? -static_cast<Int128>(value.low) : static_cast<Int128>(value.low);
}

std::optional<Int128> rounded_quotient(const UInt256& dividend, const std::optional<UInt256>& divisor,
                                       bool negative, Rounding rounding) {
  const UInt256 bounded = divisor.value_or(UInt256{~UInt128{0} >> 1, 0});  // Either way the quotient is 0.
  auto [quotient, rest] = long_divide(dividend, bounded);
  if (rest != UInt256{} && rounds_away(rounding, rest <=> bounded - rest, (quotient.low & 1) != 0, negative))
    quotient = quotient + UInt256{0, 1};
  return with_sign(quotient, negative);
}

std::string digits_of(UInt128 value) {
  if (value >> 64 == 0) return std::to_string(static_cast<uint64_t>(value));
  constexpr int kChunk = 19;
  const std::string tail = std::to_string(static_cast<uint64_t>(value % kPowersOfTen[kChunk]));
  return digits_of(value / kPowersOfTen[kChunk]) + std::string(kChunk - tail.size(), '0') + tail;
}

template <class Real>
Real read_real(Int128 value, int scale) {
  const std::string text = format_decimal(value, scale);
  Real result = 0;
  std::from_chars(text.data(), text.data() + text.size(), result);
  return result;
}
}  // namespace

int count_digits(Int128 value) {
  const auto above = std::ranges::upper_bound(kPowersOfTen, static_cast<Int128>(magnitude(value)));
  return std::max(1, static_cast<int>(above - kPowersOfTen.begin()));
}

std::optional<Int128> shift_decimal(Int128 value, int shift, Rounding rounding) {
  if (value == 0) return 0;
  if (shift < 0) return divide_decimals(value, 1, shift, rounding);
  if (shift > kMaxDigits || !fits_precision(value, kMaxDigits - shift)) return std::nullopt;
  return value * kPowersOfTen[shift];
}

std::optional<Int128> divide_decimals(Int128 dividend, Int128 divisor, int shift, Rounding rounding) {
  const auto scaled = scale_up(magnitude(dividend), shift);
  if (!scaled) return std::nullopt;
  return rounded_quotient(*scaled, scale_up(magnitude(divisor), -shift), (dividend < 0) != (divisor < 0),
                          rounding);
}

std::optional<Int128> multiply_decimals(Int128 left, Int128 right, int drop) {
  const UInt256 product = full_product(magnitude(left), magnitude(right));
  const bool negative = (left < 0) != (right < 0);
  if (drop == 0) return with_sign(product, negative);
  return rounded_quotient(product, scale_up(1, drop), negative, Rounding::kHalfUp);
}

std::optional<Int128> add_decimals(Int128 left, int left_scale, Int128 right, int right_scale, int scale) {
  const int exact = std::max(left_scale, right_scale);
  const UInt256 first = full_product(magnitude(left), kPowersOfTen[exact - left_scale]);
  const UInt256 second = full_product(magnitude(right), kPowersOfTen[exact - right_scale]);
  const bool negative = first >= second ? left < 0 : right < 0;
  const UInt256 sum =
      (left < 0) == (right < 0) ? first + second : std::max(first, second) - std::min(first, second);
  if (exact == scale) return with_sign(sum, negative);
  return rounded_quotient(sum, scale_up(1, exact - scale), negative, Rounding::kHalfUp);
}

Int128 decimal_remainder(Int128 left, int left_scale, Int128 right, int right_scale) {
  const int scale = std::max(left_scale, right_scale);
  const auto rest =
      static_cast<Int128>(long_divide(full_product(magnitude(left), kPowersOfTen[scale - left_scale]),
                                      full_product(magnitude(right), kPowersOfTen[scale - right_scale]))
                              .second.low);
  return left < 0 ? -rest : rest;
}

std::optional<Int128> DecimalText::at_scale(int scale, Rounding rounding) const {
  if (digits.empty()) return 0;
  const auto size = static_cast<int64_t>(digits.size());
  const int64_t kept = size + exponent + scale;
  if (kept > kMaxDigits) return std::nullopt;
  UInt128 value = 0;
  for (int64_t i = 0; i < kept; ++i) value = (value * 10) + (i < size ? digits[i] - '0' : 0);
  if (kept < size) {
    std::string_view cut = std::string_view(digits).substr(std::max<int64_t>(kept, 0));
    cut = cut.substr(0, cut.find_last_not_of('0') + 1);
    const auto half = kept < 0 ? std::strong_ordering::less : cut <=> std::string_view("5");
    if (!cut.empty() && rounds_away(rounding, half, (value & 1) != 0, negative)) ++value;
  }
  return with_sign({0, value}, negative);
}

std::optional<DecimalText> parse_decimal(std::string_view text) {
  DecimalText number;
  number.negative = text.starts_with('-');
  if (number.negative || text.starts_with('+')) text.remove_prefix(1);
  bool point = false;
  bool any_digit = false;
  for (; !text.empty() && text[0] != 'e' && text[0] != 'E'; text.remove_prefix(1)) {
    if (text[0] == '.' && !point) {
      point = true;
      continue;
    }
    if (text[0] < '0' || text[0] > '9') return std::nullopt;
    any_digit = true;
    if (text[0] != '0' || !number.digits.empty()) number.digits += text[0];
    if (point) --number.exponent;
  }
  if (!any_digit) return std::nullopt;
  if (text.empty()) return number;
  text.remove_prefix(text.substr(1).starts_with('+') && !text.substr(2).starts_with('-') ? 2 : 1);
  int32_t exponent = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), exponent);
  if (error != std::errc{} || end != text.end()) return std::nullopt;
  number.exponent += exponent;
  return number;
}

std::string format_decimal(Int128 value, int scale) {
  std::string text = digits_of(magnitude(value));
  if (scale > 0) {
    const auto fraction = static_cast<size_t>(scale);
    if (text.size() <= fraction) text.insert(0, fraction + 1 - text.size(), '0');
    text.insert(text.size() - fraction, 1, '.');
  }
  return value < 0 ? '-' + text : text;
}

std::string format_decimal_scientific(Int128 value, int scale) {
  const int fraction = count_digits(value) - 1;
  if (fraction - scale >= -6) return format_decimal(value, scale);
  return str_cat(format_decimal(value, fraction), 'E', fraction - scale);
}

double decimal_to_double(Int128 value, int scale) {
  // Both operands are exact, so the one division rounds correctly.
  if (magnitude(value) >> 53 == 0 && scale <= Type::kMaxNarrowPrecision) {
    return static_cast<double>(static_cast<int64_t>(value)) /
           static_cast<double>(static_cast<int64_t>(kPowersOfTen[scale]));
  }
  return read_real<double>(value, scale);
}

float decimal_to_float(Int128 value, int scale) { return read_real<float>(value, scale); }

std::optional<Int128> double_to_decimal(double value, int scale, Rounding rounding) {
  // Away from a tie, the shortest text rounds as the double itself does.
  if (scale >= 0 && scale <= 15 && rounding <= Rounding::kHalfEven) {
    const double scaled = value * static_cast<double>(static_cast<int64_t>(kPowersOfTen[scale]));
    const double nearest = std::nearbyint(scaled);
    if (std::abs(scaled) < 1e12 && std::abs(scaled - nearest) < 0.499) return static_cast<int64_t>(nearest);
  }
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.begin(), text.end(), value, std::chars_format::scientific).ptr;
  const auto number = parse_decimal({text.data(), end});
  return number ? number->at_scale(scale, rounding) : std::nullopt;
}

Type adjusted_decimal(int precision, int scale) {
  if (precision <= kMaxDigits) return Type::decimal(precision, scale);
  return Type::decimal(kMaxDigits, std::max(kMaxDigits - (precision - scale), std::min(scale, 6)));
}

Type bounded_decimal(int precision, int scale) {
  return Type::decimal(std::min(precision, kMaxDigits), std::min(scale, kMaxDigits));
}

Type decimal_type_for(const Type& numeric) {
  switch (numeric.id()) {
    case TypeId::kByte:
      return Type::decimal(3, 0);
    case TypeId::kShort:
      return Type::decimal(5, 0);
    case TypeId::kLong:
      return Type::decimal(20, 0);
    case TypeId::kFloat:
      return Type::decimal(14, 7);
    case TypeId::kDouble:
      return Type::decimal(30, 15);
    case TypeId::kDecimal:
      return numeric;
    default:
      return Type::decimal(10, 0);
  }
}
}  // namespace skiff
