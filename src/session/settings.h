#pragma once
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace skiff {
using SettingValues = std::map<std::string, std::string, std::less<>>;

/// A session's settings, by Spark's keys. Safe to use from many threads.
class Settings {
 public:
  /// `defaults` go before Spark's own, and are checked as `set` checks. The time zone defaults to the
  /// machine's.
  explicit Settings(SettingValues defaults);
  Settings(const Settings& other);

  /// Throws if the value is malformed, or would change Spark's results in a way that Skiff does not follow.
  void set(const std::string& key, const std::string& value);
  /// Without a key, unsets all.
  void unset(const std::string& key = {});
  /// All that differ from Spark's defaults or were set.
  SettingValues values() const;

 private:
  const SettingValues defaults_;
  mutable std::mutex mutex_;
  SettingValues values_;
};

/// From `values`, else Spark's default.
std::optional<std::string> setting_value(const SettingValues& values, std::string_view key);
}  // namespace skiff
