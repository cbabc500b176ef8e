#pragma once
#include <optional>

#include "functions/function.h"
#include "types/time_zone.h"

namespace skiff {
/// The zone in which values of `type` are read: the session's for a timestamp, else UTC, which shifts
/// nothing.
const TimeZone& zone_for(const CallSite& call, const Type& type);
/// As `TimeZone::named`, but the rows of one or two zones are spared the shared table's lock.
const TimeZone& recent_zone(std::string_view name);
/// The type of an argument that must be a timestamp of either kind, or something that casts to one.
Type timestamp_type(const CallSite& call, size_t index);
/// A slot of any interval type, times `sign`.
CalendarInterval as_calendar(Int128 slot, TypeId type, int sign);
/// Adds months and days on the wall clock, then elapsed time. Empty if that overflows.
std::optional<int64_t> shift_timestamp(int64_t micros, CalendarInterval by, const TimeZone& zone);
}  // namespace skiff
