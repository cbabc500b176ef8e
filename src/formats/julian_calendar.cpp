#include "formats/julian_calendar.h"

#include <stdexcept>

#include "errors/spark_error.h"

namespace skiff {
namespace {
constexpr int64_t kSkippedDays = 10;

/// As java.util.TimeZone has it: that of the zone's latest rules.
int64_t standard_offset_micros(const TimeZone& zone) {
  const auto offset_in = [&](int32_t month) {
    return zone.offset_at(days_from_civil({2037, month, 15}) * kMicrosPerDay);
  };
  return std::min(offset_in(1), offset_in(7)) * kMicrosPerSecond;
}

int64_t shifted_exactly(int64_t micros, int64_t shift) {
  if (__builtin_add_overflow(micros, shift, &micros)) throw std::runtime_error("a time is out of range");
  return micros;
}

int64_t with_day_rebased(int64_t micros, int64_t (*rebase)(int64_t)) {
  const int64_t day = floor_div(micros, kMicrosPerDay);
  return shifted_exactly(micros, (rebase(day) - day) * kMicrosPerDay);
}

/// How far a Gregorian date is ahead of the Julian one in a year that runs from March.
int64_t drift_in(int64_t year) { return floor_div(year, 100) - floor_div(year, 400) - 2; }
}  // namespace

int64_t day_from_julian(int64_t day) {
  if (day >= kFirstGregorianDay) return day;
  // The Julian year 0 began two days before the Gregorian one.
  const int64_t since_year_0 = day + kDaysFromMarchOfYear0 + 2;
  return day - drift_in(floor_div((4 * since_year_0) + 3, 1461));
}

int64_t day_to_julian(int64_t day) {
  if (day >= kFirstGregorianDay - kSkippedDays) return std::max(day, kFirstGregorianDay);
  const CivilDate date = civil_from_days(static_cast<int32_t>(day));
  return day + drift_in(date.year - (date.month <= 2 ? 1 : 0));
}

int64_t instant_from_julian(int64_t micros, const TimeZone& zone) {
  if (micros >= kFirstUnambiguousMicros) return micros;
  return zone.to_utc(
      with_day_rebased(shifted_exactly(micros, standard_offset_micros(zone)), day_from_julian));
}

int64_t instant_to_julian(int64_t micros, const TimeZone& zone) {
  if (micros >= kFirstUnambiguousMicros) return micros;
  return shifted_exactly(with_day_rebased(zone.to_local(micros), day_to_julian),
                         -standard_offset_micros(zone));
}

void refuse_ancient_value() {
  throw SparkError(ErrorKind::kUpgrade, "INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME",
                   "The file has a date before 1582-10-15 or a timestamp before 1900, and does not say which "
                   "calendar it uses. Set the rebase mode to LEGACY or CORRECTED.");
}
}  // namespace skiff
