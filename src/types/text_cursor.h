#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace skiff {
inline bool is_ascii_digit(char letter) { return letter >= '0' && letter <= '9'; }

/// Without the spaces and control characters at both ends, which Spark's casts ignore.
inline std::string_view trim_blanks(std::string_view text) {
  const auto blank = [](unsigned char letter) { return letter <= ' ' || letter == 0x7f; };
  while (!text.empty() && blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && blank(text.back())) text.remove_suffix(1);
  return text;
}

inline std::string ascii_upper(std::string text) {
  for (char& letter : text)
    letter = static_cast<char>(letter >= 'a' && letter <= 'z' ? letter - ('a' - 'A') : letter);
  return text;
}

/// At least `width` digits.
inline std::string zero_padded(uint64_t number, size_t width) {
  std::string text = std::to_string(number);
  if (text.size() < width) text.insert(0, width - text.size(), '0');
  return text;
}

/// Reads dates, times and intervals from the left. A read that fails consumes nothing.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }
  bool at_digit() const { return !done() && is_ascii_digit(rest_[0]); }
  void skip(size_t bytes) { rest_.remove_prefix(bytes); }
  /// Whether there were any.
  bool skip_blanks() {
    const size_t before = rest_.size();
    while (!done() && static_cast<unsigned char>(rest_[0]) <= ' ') skip(1);
    return rest_.size() < before;
  }
  bool take(char letter) {
    if (!rest_.starts_with(letter)) return false;
    skip(1);
    return true;
  }
  /// Ignores the case of ASCII letters.
  bool take(std::string_view word) {
    const auto lower = [](char letter) {
      return letter >= 'A' && letter <= 'Z' ? letter + ('a' - 'A') : letter;
    };
    if (rest_.size() < word.size()) return false;
    for (size_t i = 0; i < word.size(); ++i) {
      if (lower(rest_[i]) != lower(word[i])) return false;
    }
    skip(word.size());
    return true;
  }
  /// Takes a sign if there is one, and gives 1 or -1.
  int sign() {
    if (take('-')) return -1;
    take('+');
    return 1;
  }
  /// Requires: `max_digits` is at most 18.
  std::optional<int64_t> number(size_t min_digits, size_t max_digits) {
    int64_t value = 0;
    size_t size = 0;
    for (; size < max_digits && size < rest_.size() && is_ascii_digit(rest_[size]); ++size)
      value = (value * 10) + (rest_[size] - '0');
    if (size < min_digits) return std::nullopt;
    skip(size);
    return value;
  }
  /// Takes the digits after a point, and gives the first `digits` of them, padded with zeros.
  int64_t fraction(int digits) {
    int64_t value = 0;
    for (int i = 0; i < digits; ++i) value = (value * 10) + number(1, 1).value_or(0);
    while (at_digit()) skip(1);
    return value;
  }

 private:
  std::string_view rest_;
};
}  // namespace skiff
