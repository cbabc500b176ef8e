#pragma once
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace skiff {
constexpr std::string_view kTimeZoneKey = "spark.sql.session.timeZone";
constexpr std::string_view kWarehouseKey = "spark.sql.warehouse.dir";

/// What a setting may be set to.
enum class Accepts : uint8_t {
  kAnything,
  kBoolean,
  kPositiveInteger,
  kDuration,
  kTimeZone,
  kTimestampType,
  kOnlyDefault,  ///< Any other value changes Spark's results in a way that Skiff does not follow.
};

struct KnownSetting {
  std::string_view key;
  std::string_view default_value;
  Accepts accepts;
};

std::span<const KnownSetting> known_settings();
/// Null for a key that is not listed.
const KnownSetting* find_known_setting(std::string_view key);

constexpr std::string_view kProgressIntervalKey = "spark.connect.progress.reportInterval";
/// Of a time as Spark's settings spell it, such as `500ms` or `2s`.
std::optional<int64_t> duration_millis(std::string_view text);
}  // namespace skiff
