#pragma once
#include "codecs/byte_masks.h"
#include "codecs/quick_scalars.h"

// As quick_scalars.h, with no branch on each digit, for text that lies in a Buffer.
namespace skiff {
/// Of up to eight digits; negative if one is none.
inline int64_t padded_digits(const char* text, size_t count) {
  uint64_t word = 0;
  std::memcpy(&word, text, sizeof(word));
  word = (word ^ 0x3030303030303030) << (32 - (4 * count)) << (32 - (4 * count));
  if ((((word + 0x7676767676767676) | word) & 0x8080808080808080) != 0) return -1;
  word = ((word * 10) + (word >> 8)) & 0x00ff00ff00ff00ff;
  word = ((word * 100) + (word >> 16)) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>((word * 10'000) + (word >> 32));
}

template <class T>
std::optional<T> padded_integer(std::string_view text) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const size_t size = text.size() - sign;
  if (size == 0 || size > 16) return quick_integer<T>(text);
  const size_t leading = size > 8 ? size - 8 : 0;
  const int64_t high = padded_digits(text.data() + sign, leading);
  const int64_t low = padded_digits(text.data() + sign + leading, size - leading);
  const int64_t value = ((high * 100'000'000) + low) * (sign == 0 ? 1 : -1);
  return (high | low) >= 0 && value == static_cast<T>(value) ? std::optional(static_cast<T>(value))
                                                             : std::nullopt;
}

/// Up to 15 digits and their power of ten are exact doubles, so their quotient is rounded correctly.
inline std::optional<double> padded_double(std::string_view text) {
  constexpr int64_t kUnits[] = {1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const char* start = text.data() + sign;
  const size_t size = text.size() - sign;
  const size_t whole = std::countr_zero(top_bits(load_bytes(start) == '.'));
  const size_t places = size - whole - 1;
  if (size > 16 || whole == 0 || whole > 8 || whole >= size || places > 8) return quick_real<double>(text);
  const int64_t high = padded_digits(start, whole);
  const int64_t low = padded_digits(start + whole + 1, places);
  if ((high | low) < 0) return quick_real<double>(text);
  return static_cast<double>((high * kUnits[places]) + low) / static_cast<double>(kUnits[places]) *
         (sign == 0 ? 1 : -1);
}

/// `true` or `false`, in any case.
inline std::optional<int8_t> padded_boolean(std::string_view text) {
  constexpr uint64_t kWords[] = {0x65736c6166, 0x65757274};
  if (text.size() != 4 && text.size() != 5) return std::nullopt;
  uint64_t word = 0;
  std::memcpy(&word, text.data(), sizeof(word));
  word = (word | 0x2020202020) & ((uint64_t{1} << (8 * text.size())) - 1);
  const size_t value = 5 - text.size();
  return word == kWords[value] ? std::optional(static_cast<int8_t>(value)) : std::nullopt;
}

/// Whether the text is at most `longest` digits, of which one but the first may be a point if it
/// `may_be_real`, after any minus sign. Requires: `longest` is at most 30.
inline bool is_padded_number(std::string_view text, size_t longest, bool may_be_real) {
  const size_t sign = text.starts_with('-') ? 1 : 0;
  const size_t size = text.size() - sign;
  if (size == 0 || size > longest) return false;
  const char* start = text.data() + sign;
  const auto not_digits = [](const char* bytes) {
    return top_bits(static_cast<Bytes16>(load_bytes(bytes) - '0') > 9);
  };
  const uint64_t others = (not_digits(start) | (not_digits(start + 16) << 16)) & ((uint64_t{1} << size) - 1);
  return others == 0 || (may_be_real && (others & (others - 1)) == 0 && others != 1 &&
                         start[std::countr_zero(others)] == '.');
}
}  // namespace skiff
