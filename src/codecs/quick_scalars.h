#pragma once
#include <fast_float/fast_float.h>

#include "codecs/record_options.h"
#include "types/decimal.h"
#include "vector/builder.h"

// Readers of the commonest spelling of each type. What they take, `append_scalar_text` reads as the same
// value; all else they leave to it.
namespace skiff {
/// Adds the digits at `next` to `value`, and moves past them.
inline void take_digit_run(const char*& next, const char* end, uint64_t& value) {
  for (; next < end && static_cast<uint8_t>(*next - '0') < 10; ++next) value = (value * 10) + (*next - '0');
}

template <class T>
std::optional<T> quick_integer(std::string_view text) {
  const bool negative = text.starts_with('-');
  const char* next = text.data() + (negative ? 1 : 0);
  if (next == text.end() || text.size() > 18) return std::nullopt;
  uint64_t digits = 0;
  take_digit_run(next, text.end(), digits);
  const auto value = static_cast<int64_t>(negative ? 0 - digits : digits);
  return next == text.end() && value == static_cast<T>(value) ? std::optional(static_cast<T>(value))
                                                              : std::nullopt;
}

template <class T>
std::optional<T> quick_real(std::string_view text) {
  if (text.empty() || static_cast<uint8_t>(text.back() - '0') >= 10) return std::nullopt;
  T value = 0;
  const auto result = fast_float::from_chars(text.begin(), text.end(), value);
  return result.ec == std::errc{} && result.ptr == text.end() ? std::optional(value) : std::nullopt;
}

/// The unscaled value, if it needs no rounding.
inline std::optional<int64_t> quick_decimal(std::string_view text, int precision, int scale) {
  const bool negative = text.starts_with('-');
  const char* const start = text.data() + (negative ? 1 : 0);
  const char* next = start;
  uint64_t digits = 0;
  take_digit_run(next, text.end(), digits);
  const auto whole = next - start;
  if (whole == 0 || whole + scale > std::min(precision, Type::kMaxNarrowPrecision)) return std::nullopt;
  if (next < text.end() && *next == '.') ++next;
  const auto fraction = text.end() - next;
  take_digit_run(next, text.end(), digits);
  if (next != text.end() || fraction > scale) return std::nullopt;
  digits *= static_cast<uint64_t>(kPowersOfTen[scale - fraction]);
  return static_cast<int64_t>(negative ? 0 - digits : digits);
}

/// Far below zero unless both are digits.
inline int32_t two_digits(const char* text) {
  const auto tens = static_cast<uint8_t>(text[0] - '0');
  const auto ones = static_cast<uint8_t>(text[1] - '0');
  return tens < 10 && ones < 10 ? (tens * 10) + ones : -100'000;
}

/// 2020-01-02
inline std::optional<int32_t> quick_date(std::string_view text) {
  if (text.size() != 10 || text[4] != '-' || text[7] != '-') return std::nullopt;
  const char* data = text.data();
  const CivilDate date{(two_digits(data) * 100) + two_digits(data + 2), two_digits(data + 5),
                       two_digits(data + 8)};
  if (date.year < 0 || !is_valid_date(date)) return std::nullopt;
  return static_cast<int32_t>(days_from_civil(date));
}

/// 2020-01-02 03:04:05.678, also with a T; with a zone, also with a closing Z.
inline std::optional<int64_t> quick_timestamp(std::string_view text, const TimeZone* zone) {
  if (text.size() < 19 || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':')
    return std::nullopt;
  const std::optional<int32_t> day = quick_date(text.substr(0, 10));
  const uint32_t hour = two_digits(&text[11]);
  const uint32_t minute = two_digits(&text[14]);
  const uint32_t second = two_digits(&text[17]);
  if (!day || hour > 23 || minute > 59 || second > 59) return std::nullopt;
  const bool is_utc = zone != nullptr && text.ends_with('Z');
  text = text.substr(19, text.size() - (is_utc ? 20 : 19));
  uint64_t fraction = 0;
  if (!text.empty()) {
    const char* next = text.data() + 1;
    take_digit_run(next, text.end(), fraction);
    if (text[0] != '.' || next != text.end() || text.size() > 7) return std::nullopt;
    fraction *= static_cast<uint64_t>(kPowersOfTen[7 - text.size()]);
  }
  const int64_t local = (*day * kMicrosPerDay) + (hour * kMicrosPerHour) + (minute * kMicrosPerMinute) +
                        (second * kMicrosPerSecond) + static_cast<int64_t>(fraction);
  return zone == nullptr || is_utc ? local : zone->to_utc(local);
}

/// Calls `use` with a function (text, builder) that appends the text as `type` or returns false. `use` is
/// compiled once for each of nine readers.
template <class Use>
auto with_quick_reader(const Type& type, const RecordOptions& options, const Use& use) {
  const auto appending = [&]<class Slot>(Slot /*slot*/, const auto& read) {
    return use([read](std::string_view text, VectorBuilder& out) {
      const auto value = read(text);
      if (value) out.append_slot(static_cast<Slot>(*value));
      return value.has_value();
    });
  };
  using enum TypeId;
  using Text = std::string_view;
  const auto decimal = [precision = type.precision(), scale = type.scale()](Text text) {
    return quick_decimal(text, precision, scale);
  };
  const auto timestamp = [zone = type.is(kTimestamp) ? options.zone : nullptr](Text text) {
    return quick_timestamp(text, zone);
  };
  if (type.is(kLong)) return appending(int64_t{}, [](Text text) { return quick_integer<int64_t>(text); });
  if (type.is(kInt)) return appending(int32_t{}, [](Text text) { return quick_integer<int32_t>(text); });
  if (type.is(kDouble)) return appending(0.0, [](Text text) { return quick_real<double>(text); });
  if (type.is(kFloat)) return appending(0.0F, [](Text text) { return quick_real<float>(text); });
  if (type.is(kDecimal))
    return type.precision() <= Type::kMaxNarrowPrecision ? appending(int64_t{}, decimal)
                                                         : appending(Int128{}, decimal);
  if (type.is(kDate) && !options.date.parse)
    return appending(int32_t{}, [](Text text) { return quick_date(text); });
  if ((type.is(kTimestamp) && !options.timestamp.parse) ||
      (type.is(kTimestampNtz) && !options.timestamp_ntz.parse))
    return appending(int64_t{}, timestamp);
  return use([](Text /*text*/, VectorBuilder& /*out*/) { return false; });
}
}  // namespace skiff
