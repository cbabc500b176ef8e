#pragma once
#include <algorithm>
#include <cstdint>

// The proleptic Gregorian calendar. Days count from 1970-01-01.
namespace skiff {
constexpr int64_t kMicrosPerSecond = 1'000'000;
constexpr int64_t kMicrosPerMinute = 60 * kMicrosPerSecond;
constexpr int64_t kMicrosPerHour = 60 * kMicrosPerMinute;
constexpr int64_t kMicrosPerDay = 24 * kMicrosPerHour;
constexpr int64_t kSecondsPerDay = 86'400;
constexpr int64_t kDaysPer400Years = 146'097;

/// Both require a positive divisor.
constexpr int64_t floor_div(int64_t value, int64_t divisor) {
  return (value / divisor) - (value % divisor < 0 ? 1 : 0);
}
constexpr int64_t floor_mod(int64_t value, int64_t divisor) {
  return (value % divisor) + (value % divisor < 0 ? divisor : 0);
}

struct CivilDate {
  int32_t year;
  int32_t month;  ///< From 1.
  int32_t day;    ///< From 1.
};

constexpr bool is_leap_year(int32_t year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
constexpr int32_t days_in_month(int32_t year, int32_t month) {
  if (month == 2) return is_leap_year(year) ? 29 : 28;
  return 30 + ((month + (month / 8)) % 2);
}
constexpr bool is_valid_date(const CivilDate& date) {
  return date.month >= 1 && date.month <= 12 && date.day >= 1 &&
         date.day <= days_in_month(date.year, date.month);
}

// Both conversions count years from March, which puts the leap day last.
constexpr int64_t kDaysFromMarchOfYear0 = 719'468;

constexpr int64_t days_from_civil(const CivilDate& date) {
  const int64_t year = int64_t{date.year} - (date.month <= 2 ? 1 : 0);
  const int64_t day_of_year = (((153 * ((date.month + 9) % 12)) + 2) / 5) + date.day - 1;
  return (year * 365) + floor_div(year, 4) - floor_div(year, 100) + floor_div(year, 400) + day_of_year -
         kDaysFromMarchOfYear0;
}

constexpr CivilDate civil_from_days(int32_t days) {
  constexpr int64_t kEras = 15'000;  // Enough to make every day positive.
  const auto quarters =
      (4 * static_cast<uint64_t>(days + kDaysFromMarchOfYear0 + (kEras * kDaysPer400Years))) + 3;
  const auto century = static_cast<int32_t>(quarters / kDaysPer400Years);
  const uint32_t in_century = static_cast<uint32_t>(quarters % kDaysPer400Years) | 3;
  const uint32_t fifths = (5 * (in_century % 1461 / 4)) + 2;
  const auto month = static_cast<int32_t>(fifths / 153);
  const int32_t next_year = month >= 10 ? 1 : 0;
  return {(century * 100) + static_cast<int32_t>((in_century / 1461) - (kEras * 400)) + next_year,
          month + 3 - (12 * next_year), static_cast<int32_t>(fifths % 153 / 5) + 1};
}

/// Monday is 0.
constexpr int32_t weekday_of(int64_t days) { return static_cast<int32_t>(floor_mod(days + 3, 7)); }
constexpr int32_t day_of_year(int32_t days) {
  return static_cast<int32_t>(days - days_from_civil({civil_from_days(days).year, 1, 1})) + 1;
}
constexpr int32_t day_of_micros(int64_t micros) {
  return static_cast<int32_t>(floor_div(micros, kMicrosPerDay));
}

/// A day past the end of the new month becomes its last.
constexpr int64_t add_months(int32_t days, int64_t months) {
  const CivilDate date = civil_from_days(days);
  const int64_t total = (int64_t{date.year} * 12) + date.month - 1 + months;
  const auto year = static_cast<int32_t>(floor_div(total, 12));
  const auto month = static_cast<int32_t>(floor_mod(total, 12)) + 1;
  return days_from_civil({year, month, std::min(date.day, days_in_month(year, month))});
}
}  // namespace skiff
