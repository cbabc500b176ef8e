#pragma once
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "types/datetime_text.h"

namespace skiff {
/// A Java date-time pattern such as "yyyy-MM-dd'T'HH:mm[:ss]", with English names.
class DatetimePattern {
 public:
  enum class Use : uint8_t { kFormat, kParse };

  /// Throws Spark's error for a pattern that is malformed or not allowed for this use.
  DatetimePattern(std::string_view pattern, Use use);
  const std::string& text() const { return text_; }

  std::string format(int64_t utc_micros, const TimeZone& zone) const;
  void append(std::string& out, int64_t utc_micros, const TimeZone& zone) const;
  /// Empty unless all of `text` matches and is a real time. Missing fields are those of 1970-01-01 00:00.
  std::optional<TimestampText> parse(std::string_view text) const;

  /// A run of one pattern letter, '[' or ']', or else, with letter 0, literal text.
  struct Token {
    char letter;
    size_t count;
    std::string literal{};
  };

 private:
  /// False if the token's text varies in width.
  bool add_to_layout(const Token& token);

  std::string text_;
  std::vector<Token> tokens_;
  /// For a pattern such as "yyyy-MM-dd HH:mm:ss": its text, and which field goes at which place in it.
  std::string layout_;
  std::vector<std::pair<size_t, size_t>> pairs_;
};

/// From 1 for January, and from 0 for Monday.
std::string_view month_name(int32_t month);
std::string_view weekday_name(int32_t weekday);
}  // namespace skiff
