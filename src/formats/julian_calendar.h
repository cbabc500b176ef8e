#pragma once
#include "types/time_zone.h"

// Spark 2 and Hive count days before 1582-10-15 in the Julian calendar, and give instants before 1900 their
// zone's standard offset. Rebasing changes the number so that the date and time read the same.
namespace skiff {
constexpr int64_t kFirstGregorianDay = days_from_civil({.year = 1582, .month = 10, .day = 15});
constexpr int64_t kFirstUnambiguousMicros =
    days_from_civil({.year = 1900, .month = 1, .day = 1}) * kMicrosPerDay;

int64_t day_from_julian(int64_t day);
/// The ten days that the reform skipped become the first one after them.
int64_t day_to_julian(int64_t day);
/// Both throw std::runtime_error if the result is out of range.
int64_t instant_from_julian(int64_t micros, const TimeZone& zone);
int64_t instant_to_julian(int64_t micros, const TimeZone& zone);
/// For the rebase mode EXCEPTION, in reading.
[[noreturn]] void refuse_ancient_value();
}  // namespace skiff
