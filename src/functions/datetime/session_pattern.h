#pragma once
#include "functions/datetime/legacy_pattern.h"
#include "types/sql_settings.h"

namespace skiff {
/// A date-time pattern as spark.sql.legacy.timeParserPolicy wants it read.
class SessionPattern {
 public:
  struct Policy {
    /// A timestamp without a zone is younger than the legacy parser, and so is kWithoutLegacy.
    enum Kind : uint8_t { kCorrected, kLegacy, kException, kWithoutLegacy };

    Kind kind = kCorrected;
    int32_t this_year = 0;

    static Policy of(const SqlSettings& settings);
  };

  SessionPattern(std::string_view pattern, DatetimePattern::Use use, Policy policy);
  const std::string& text() const { return text_; }

  void format(std::string& out, int64_t utc_micros, const TimeZone& zone) const;
  /// Under kException, throws for text that only the legacy parser reads.
  std::optional<TimestampText> parse(std::string_view text) const;

 private:
  std::string text_;
  std::optional<DatetimePattern> current_;
  std::optional<LegacyPattern> legacy_;
};
}  // namespace skiff
