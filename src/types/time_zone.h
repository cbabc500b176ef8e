#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "types/calendar.h"

namespace skiff {
/// A region's or a fixed offset's rules. Immutable; each is built once and lives as long as the process.
class TimeZone {
 public:
  /// Takes what Spark takes: "Europe/Oslo", "UTC", "Z", "+01:00", "GMT-8", "PST". Null for anything else.
  static const TimeZone* find(std::string_view name);
  /// The same, but throws INVALID_TIMEZONE.
  static const TimeZone& named(std::string_view name);
  static const TimeZone& utc();

  /// As Java normalizes it.
  const std::string& name() const { return name_; }
  /// Seconds east of UTC at an instant.
  int32_t offset_at(int64_t utc_micros) const {
    return changes_.empty() ? offsets_[0] : search(floor_div(utc_micros, kMicrosPerSecond));
  }
  /// Wall-clock time. Both conversions wrap at the ends of the range.
  int64_t to_local(int64_t utc_micros) const { return shifted(utc_micros, offset_at(utc_micros)); }
  /// A time that occurs twice is the earlier; a skipped one moves forward by the gap.
  int64_t to_utc(int64_t local_micros) const {
    return shifted(local_micros, -(changes_.empty() ? offsets_[0] : offset_of_local(local_micros)));
  }
  /// The same, but a time that occurs twice keeps the offset that `instant` has, as Java's arithmetic does.
  int64_t to_utc_like(int64_t local_micros, int64_t instant) const;
  /// "PST", "GMT+05:30"; or in full, "Pacific Standard Time".
  std::string display_name(int64_t utc_micros, bool full) const;

 private:
  TimeZone(std::string name, int32_t offset) : name_(std::move(name)), offsets_{offset} {}
  static int64_t shifted(int64_t micros, int32_t seconds) {
    return static_cast<int64_t>(static_cast<uint64_t>(micros) + (seconds * kMicrosPerSecond));
  }
  bool load_region(const std::string& region);
  int32_t search(int64_t utc_seconds) const;
  int32_t offset_of_local(int64_t local_micros) const;

  std::string name_;
  std::vector<int64_t> changes_;  ///< The seconds at which the offset changes.
  std::vector<int32_t> offsets_;  ///< Before each change, and after the last.
  std::vector<uint16_t> index_;   ///< For each span of time from the first change, the changes before it.
};
}  // namespace skiff
