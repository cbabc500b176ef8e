#include "session/settings.h"

#include <algorithm>

#include "catalog/search_path.h"
#include "errors/spark_error.h"
#include "session/known_settings.h"
#include "types/machine_zone.h"
#include "types/text_cursor.h"
#include "types/time_zone.h"

namespace skiff {
namespace {
bool is_positive_integer(std::string_view text) {
  TextCursor cursor(text);
  return cursor.number(1, 9).value_or(0) > 0 && cursor.done();
}

bool is_path(const std::string& text) try {
  const std::vector<Names> entries = parse_path(ascii_lower(text));
  expand_path(entries, {});
  return !std::ranges::contains(entries, Names{"path"});
} catch (const SparkError&) {
  return false;
}

/// The value as it is stored.
std::string checked(const std::string& key, const std::string& value) {
  const auto require = [&](bool holds, std::string_view reason, std::string_view wanted) {
    if (holds) return;
    throw SparkError(ErrorKind::kIllegalArgument, str_cat("INVALID_CONF_VALUE.", reason),
                     str_cat("The setting ", key, " takes ", wanted, ", not '", value, "'."));
  };
  std::string plain = ascii_lower(trim_blanks(value));
  if (key == kDefaultPathKey && !plain.empty())
    require(is_path(value), "REQUIREMENT", "entries as in SET PATH");
  const KnownSetting* known = find_known_setting(key);
  // These have no default to list: it is the number of threads.
  if (key == "spark.default.parallelism" || key == "spark.sql.leafNodeDefaultParallelism")
    require(is_positive_integer(plain), "TYPE_MISMATCH", "a positive integer");
  if (!known) {
    // Each of these brings back an old behaviour, and none is tuning.
    if (key.starts_with("spark.sql.legacy.") && plain != "false" && plain != "corrected") {
      throw unsupported(str_cat("the setting ", key, "=", value));
    }
    return value;
  }
  switch (known->accepts) {
    case Accepts::kAnything:
      return value;
    case Accepts::kBoolean:
      require(plain == "true" || plain == "false", "TYPE_MISMATCH", "true or false");
      return plain;
    case Accepts::kPositiveInteger:
      require(is_positive_integer(plain), "TYPE_MISMATCH", "a positive integer");
      return plain;
    case Accepts::kDuration:
      require(duration_millis(plain).has_value(), "TYPE_MISMATCH", "a time such as 500ms or 2s");
      return plain;
    case Accepts::kTimeZone:
      require(TimeZone::find(value) != nullptr, "TIME_ZONE", "a region such as Europe/Oslo or an offset");
      return value;
    case Accepts::kTimestampType:
      require(plain == "timestamp_ltz" || plain == "timestamp_ntz", "OUT_OF_RANGE_OF_OPTIONS",
              "TIMESTAMP_LTZ or TIMESTAMP_NTZ");
      return plain == "timestamp_ltz" ? "TIMESTAMP_LTZ" : "TIMESTAMP_NTZ";
    case Accepts::kOnlyDefault:
      if (plain != ascii_lower(known->default_value))
        throw unsupported(str_cat("the setting ", key, "=", value));
      return std::string(known->default_value);
  }
  SKIFF_UNREACHABLE();
}

SettingValues checked_defaults(SettingValues defaults) {
  for (auto& [key, value] : defaults) value = checked(key, value);
  if (!defaults.contains(kTimeZoneKey)) defaults.emplace(kTimeZoneKey, machine_time_zone());
  return defaults;
}
}  // namespace

Settings::Settings(SettingValues defaults)
    : defaults_(checked_defaults(std::move(defaults))), values_(defaults_) {}

Settings::Settings(const Settings& other) : defaults_(other.defaults_), values_(other.values()) {}

void Settings::set(const std::string& key, const std::string& value) {
  if (const auto fixed = defaults_.find(key); key == kWarehouseKey && fixed->second != value) {
    throw SparkError(ErrorKind::kAnalysis, "CANNOT_MODIFY_STATIC_CONFIG",
                     str_cat("The setting ", key, " is fixed when the server starts: give it to --conf."));
  }
  std::string stored = checked(key, value);
  const std::scoped_lock lock(mutex_);
  values_[key] = std::move(stored);
}

void Settings::unset(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  if (key.empty()) values_.clear();
  values_.erase(key);
  values_.insert(defaults_.begin(), defaults_.end());
}

SettingValues Settings::values() const {
  const std::scoped_lock lock(mutex_);
  return values_;
}

std::optional<std::string> setting_value(const SettingValues& values, std::string_view key) {
  if (const auto found = values.find(key); found != values.end()) return found->second;
  if (const KnownSetting* known = find_known_setting(key)) return std::string(known->default_value);
  return std::nullopt;
}
}  // namespace skiff
