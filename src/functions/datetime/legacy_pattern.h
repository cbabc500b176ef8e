#pragma once
#include "functions/datetime/pattern.h"

namespace skiff {
/// A pattern of java.text.SimpleDateFormat in the US locale, for spark.sql.legacy.timeParserPolicy.
class LegacyPattern {
 public:
  /// A year of two digits is read as one from 80 years before `this_year` on. Throws for a malformed pattern.
  LegacyPattern(std::string_view pattern, int32_t this_year);

  void format(std::string& out, int64_t utc_micros, const TimeZone& zone) const;
  /// Ignores text after the last field. Empty unless the fields make a real time.
  std::optional<TimestampText> parse(std::string_view text) const;

 private:
  std::vector<DatetimePattern::Token> tokens_;
  int32_t first_year_;
};
}  // namespace skiff
