#include "functions/datetime/shift.h"

#include <array>
#include <utility>

#include "functions/scalar.h"
#include "types/interval_text.h"

namespace skiff {
const TimeZone& zone_for(const CallSite& call, const Type& type) {
  return type.is(TypeId::kTimestamp) ? TimeZone::named(call.settings.time_zone) : TimeZone::utc();
}

Type timestamp_type(const CallSite& call, size_t index) {
  const Type& given = type_of(call, index);
  return given.is(TypeId::kTimestamp) || given.is(TypeId::kTimestampNtz) ? given
                                                                         : call.settings.timestamp_type;
}

CalendarInterval as_calendar(Int128 slot, TypeId type, int sign) {
  if (type == TypeId::kYearMonthInterval) return {static_cast<int32_t>(slot * sign), 0, 0};
  if (type == TypeId::kDayTimeInterval) {
    const auto micros = static_cast<int64_t>(slot);
    return {0, static_cast<int32_t>(micros / kMicrosPerDay * sign), micros % kMicrosPerDay * sign};
  }
  const CalendarInterval value = unpack_interval(slot);
  return {static_cast<int32_t>(int64_t{value.months} * sign),
          static_cast<int32_t>(int64_t{value.days} * sign),
          static_cast<int64_t>(Int128{value.microseconds} * sign)};
}

const TimeZone& recent_zone(std::string_view name) {
  thread_local std::array<std::pair<std::string, const TimeZone*>, 2> recent;
  for (const auto& [known, zone] : recent) {
    if (zone && known == name) return *zone;
  }
  recent[1] = std::exchange(recent[0], {std::string(name), &TimeZone::named(name)});
  return *recent[0].second;
}

std::optional<int64_t> shift_timestamp(int64_t micros, CalendarInterval by, const TimeZone& zone) {
  if (by.months != 0 || by.days != 0) {
    const int64_t local = zone.to_local(micros);
    const int64_t day = add_months(day_of_micros(local), by.months) + by.days;
    const Int128 moved = (Int128{day} * kMicrosPerDay) + floor_mod(local, kMicrosPerDay);
    if (moved != static_cast<int64_t>(moved)) return std::nullopt;
    micros = zone.to_utc_like(static_cast<int64_t>(moved), micros);
  }
  if (__builtin_add_overflow(micros, by.microseconds, &micros)) return std::nullopt;
  return micros;
}
}  // namespace skiff
