#include "functions/datetime/session_pattern.h"

#include "errors/spark_error.h"

namespace skiff {
SessionPattern::Policy SessionPattern::Policy::of(const SqlSettings& settings) {
  const std::string name = settings.text("spark.sql.legacy.timeParserPolicy");
  Policy policy{kCorrected, civil_from_days(day_of_micros(settings.now_micros)).year};
  if (name == "legacy") policy.kind = kLegacy;
  if (name == "exception") policy.kind = kException;
  return policy;
}

SessionPattern::SessionPattern(std::string_view pattern, DatetimePattern::Use use, Policy policy)
    : text_(pattern) {
  try {
    if (policy.kind != Policy::kLegacy) current_.emplace(pattern, use);
  } catch (const SparkError& error) {
    if (policy.kind != Policy::kWithoutLegacy || error.kind() != ErrorKind::kUpgrade) throw;
    throw SparkError(ErrorKind::kRuntime, "INVALID_DATETIME_PATTERN.WITH_SUGGESTION", error.message());
  }
  try {
    if (policy.kind == Policy::kLegacy || policy.kind == Policy::kException)
      legacy_.emplace(pattern, policy.this_year);
  } catch (const SparkError&) {
    if (!current_) throw;
  }
}

void SessionPattern::format(std::string& out, int64_t utc_micros, const TimeZone& zone) const {
  if (current_) return current_->append(out, utc_micros, zone);
  if (legacy_) legacy_->format(out, utc_micros, zone);
}

std::optional<TimestampText> SessionPattern::parse(std::string_view text) const {
  std::optional<TimestampText> parsed = current_ ? current_->parse(text) : std::nullopt;
  if (parsed || !legacy_) return parsed;
  parsed = legacy_->parse(text);
  if (!parsed || !current_) return parsed;
  throw SparkError(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.PARSE_DATETIME_BY_NEW_PARSER",
                   str_cat("Only the legacy parser reads '", text,
                           "'. Set \"spark.sql.legacy.timeParserPolicy\" to LEGACY or CORRECTED."));
}
}  // namespace skiff
