#include "codecs/scalar_spelling.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "codecs/scalar_text.h"
#include "types/decimal.h"

// Each `put` writes at `next` and returns the end, or null for a value that it leaves to `scalar_text`.
namespace skiff {
namespace {
constexpr uint64_t kEightDigits = 100'000'000;
constexpr uint64_t kSixteenDigits = kEightDigits * kEightDigits;
constexpr uint64_t kZeroLetters = 0x3030303030303030;

uint64_t power_of_ten(int exponent) { return static_cast<uint64_t>(kPowersOfTen[exponent]); }

/// The eight digits of a number, a byte each, the first in the lowest. Halves, quarters and then digits are
/// split off in all lanes at once.
uint64_t eight_digits(uint64_t value) {
  const uint64_t halves = (value / 10'000) | ((value % 10'000) << 32);
  const uint64_t hundreds = ((halves * 10'486) >> 20) & 0x7f0000007f;
  const uint64_t quarters = hundreds | ((halves - (hundreds * 100)) << 16);
  const uint64_t tens = ((quarters * 103) >> 10) & 0x000f000f000f000f;
  return tens | ((quarters - (tens * 10)) << 8);
}

char* put_last_digits(char* next, uint64_t digits, int count) {
  digits = (digits | kZeroLetters) >> (8 * (8 - count));
  std::memcpy(next, &digits, sizeof(digits));
  return next + count;
}

/// Requires: one to eight digits, which the value fits.
char* put_digits(char* next, uint64_t value, int digits) {
  return put_last_digits(next, eight_digits(value), digits);
}

char* put_marked(char* next, char mark, uint64_t value, int digits) {
  *next = mark;
  return put_digits(next + 1, value, digits);
}

char* put_short_number(char* next, uint64_t value) {
  const uint64_t digits = eight_digits(value);
  return put_last_digits(next, digits, 8 - (std::countr_zero(digits | (uint64_t{1} << 56)) / 8));
}

char* put_unsigned(char* next, uint64_t value) {
  if (value < kEightDigits) return put_short_number(next, value);
  if (value < kSixteenDigits)
    return put_digits(put_short_number(next, value / kEightDigits), value % kEightDigits, 8);
  next = put_digits(put_short_number(next, value / kSixteenDigits), value / kEightDigits % kEightDigits, 8);
  return put_digits(next, value % kEightDigits, 8);
}

/// Writes any sign, and returns the size of the value.
uint64_t put_sign(char*& next, int64_t value) {
  *next = '-';
  next += value < 0 ? 1 : 0;
  return value < 0 ? 0 - static_cast<uint64_t>(value) : value;
}

template <class Integer>
char* put_integer(char* next, const Vector& flat, RowIndex row, const RecordOptions& /*options*/) {
  const uint64_t size = put_sign(next, flat.data<Integer>()[row]);
  return put_unsigned(next, size);
}

char* put_boolean(char* next, const Vector& flat, RowIndex row, const RecordOptions& /*options*/) {
  const size_t is_true = flat.data<int8_t>()[row] != 0 ? 1 : 0;
  constexpr std::string_view kWords = "false   true    ";
  std::memcpy(next, &kWords[8 * is_true], 8);
  return next + 5 - is_true;
}

/// Whether Java writes a number that is not zero without an exponent.
template <class Real>
bool is_plain_real(Real value) {
  return std::abs(value) >= Real(1e-3) && std::abs(value) < Real(1e7);
}

char* put_float(char* next, const Vector& flat, RowIndex row, const RecordOptions& /*options*/) {
  const float value = flat.data<float>()[row];
  if (value != 0 && !is_plain_real(value)) return nullptr;
  char* end = std::to_chars(next, next + 32, value, std::chars_format::fixed).ptr;
  return value == std::trunc(value) ? put_marked(end, '.', 0, 1) : end;
}

/// Of the numbers with `places` decimals, at least one lies nearer to the double than to its neighbours, and
/// at most one of those ends in zero. That one is the shortest; without it, the nearest is. In this range of
/// doubles, 128 bits hold the products exactly, and no candidate lies just between two doubles.
char* put_double(char* next, const Vector& flat, RowIndex row, const RecordOptions& /*options*/) {
  const double value = flat.data<double>()[row];
  *next = '-';
  next += std::signbit(value) ? 1 : 0;
  if (!is_plain_real(value)) return value == 0 ? put_marked(put_digits(next, 0, 1), '.', 0, 1) : nullptr;
  const auto bits = std::bit_cast<uint64_t>(value);
  const uint64_t mantissa = (bits & ((uint64_t{1} << 52) - 1)) | (uint64_t{1} << 52);
  const int shift = 1075 - static_cast<int>((bits >> 52) & 0x7ff);
  const int places = ((shift * 1233) >> 12) + 1;
  const uint64_t below_one = (uint64_t{1} << shift) - 1;
  const UInt128 scaled = static_cast<UInt128>(mantissa & below_one) * power_of_ten(places);
  const auto floor = static_cast<uint64_t>(scaled >> shift);
  const uint64_t rest = static_cast<uint64_t>(scaled) & below_one;
  const uint64_t half_gap = power_of_ten(places) / 2;
  const uint64_t lowest = floor + 1 - ((half_gap + below_one + 1 - rest) >> shift);
  const uint64_t round = (floor + ((rest + half_gap) >> shift)) / 10 * 10;
  const uint64_t nearest = floor + ((rest + (below_one / 2) + (floor & 1)) >> shift);
  uint64_t fraction = static_cast<int64_t>(round - lowest) >= 0 ? round : nearest;
  next = put_short_number(next, mantissa >> shift);
  *next++ = '.';
  if (places > 16) {
    next = put_digits(next, fraction / kSixteenDigits, places - 16);
    fraction %= kSixteenDigits;
    while (fraction == 0 && next[-1] == '0') --next;
    if (fraction == 0) return next;
  } else {
    fraction *= power_of_ten(16 - places);
  }
  const uint64_t high = eight_digits(fraction / kEightDigits);
  const uint64_t low = eight_digits(fraction % kEightDigits);
  put_last_digits(put_last_digits(next, high, 8), low, 8);
  return low != 0 ? next + 16 - (std::countl_zero(low) / 8) : next + 8 - (std::countl_zero(high | 1) / 8);
}

char* put_decimal(char* next, const Vector& flat, RowIndex row, const RecordOptions& /*options*/) {
  const int scale = flat.type.scale();
  const uint64_t size = put_sign(next, flat.data<int64_t>()[row]);
  next = put_unsigned(next, size / power_of_ten(scale));
  return scale == 0 ? next : put_marked(next, '.', size % power_of_ten(scale), scale);
}

char* put_date(char* next, int32_t days) {
  const CivilDate date = civil_from_days(days);
  if (date.year < 1 || date.year > 9999) return nullptr;
  const uint64_t digits = eight_digits((date.year * 10'000) + (date.month * 100) + date.day);
  put_last_digits(next, digits, 8);
  put_last_digits(next + 5, digits, 4);
  put_last_digits(next + 8, digits, 2);
  next[4] = next[7] = '-';
  return next + 10;
}

char* put_timestamp(char* next, int64_t micros, const TimeZone* zone) {
  const int32_t offset = zone ? zone->offset_at(micros) : 0;
  if (zone) micros = zone->to_local(micros);
  next = put_date(next, day_of_micros(micros));
  if (next == nullptr || offset % 60 != 0) return nullptr;
  const int64_t millis = floor_mod(micros, kMicrosPerDay) / 1000;
  next = put_marked(put_marked(next, 'T', millis / 3'600'000, 2), ':', millis / 60'000 % 60, 2);
  next = put_marked(put_marked(next, ':', millis / 1000 % 60, 2), '.', millis % 1000, 3);
  if (!zone) return next;
  if (offset == 0) return std::ranges::fill_n(next, 1, 'Z');
  const int32_t minutes = std::abs(offset) / 60;
  return put_marked(put_marked(next, offset < 0 ? '-' : '+', minutes / 60, 2), ':', minutes % 60, 2);
}

}  // namespace

QuickSpeller quick_speller(const Vector& flat, const RecordOptions& options) {
  constexpr int kMostPlainScale = 6;  // Beyond it, small values have an exponent.
  using enum TypeId;
  using Given = const RecordOptions&;
  switch (flat.type.id()) {
    case kBoolean:
      return put_boolean;
    case kByte:
      return put_integer<int8_t>;
    case kShort:
      return put_integer<int16_t>;
    case kInt:
      return put_integer<int32_t>;
    case kLong:
      return put_integer<int64_t>;
    case kFloat:
      return put_float;
    case kDouble:
      return put_double;
    case kDecimal:
      return flat.physical == Physical::kInt64 && flat.type.scale() <= kMostPlainScale ? put_decimal
                                                                                       : nullptr;
    case kDate:
      if (options.date.format) return nullptr;
      return [](char* next, const Vector& days, RowIndex row, Given) {
        return put_date(next, days.data<int32_t>()[row]);
      };
    case kTimestamp:
    case kTimestampNtz:
      if ((flat.type.is(kTimestamp) ? options.timestamp : options.timestamp_ntz).is_given) return nullptr;
      return [](char* next, const Vector& micros, RowIndex row, Given given) {
        return put_timestamp(next, micros.data<int64_t>()[row],
                             micros.type.is(kTimestamp) ? given.zone : nullptr);
      };
    default:
      return nullptr;
  }
}

void spell_scalar(const Vector& flat, RowIndex row, const RecordOptions& options, std::string& out) {
  char text[kSpelledScalarBytes];
  const QuickSpeller put = quick_speller(flat, options);
  if (const char* end = put ? put(text, flat, row, options) : nullptr) {
    out.append(text, end - text);
  } else {
    out += scalar_text(value_at(flat, row), options);
  }
}
}  // namespace skiff
