#pragma once
#include <bit>
#include <optional>
#include <string>
#include <string_view>

#include "types/type.h"

// Intervals as text. An empty result means that the text is malformed or out of range.
namespace skiff {
inline Int128 pack_interval(CalendarInterval interval) { return std::bit_cast<Int128>(interval); }
inline CalendarInterval unpack_interval(Int128 slot) { return std::bit_cast<CalendarInterval>(slot); }

/// The months in a year or month; the microseconds in any other field.
int64_t interval_unit(IntervalField field);

/// "[interval] 1 year -2 weeks 3.5 seconds".
std::optional<CalendarInterval> parse_calendar_interval(std::string_view text);
/// The months or microseconds of the quoted part of a literal of a year-month or day-time type: "-1-2",
/// "3 04:05:06.7".
std::optional<int64_t> parse_interval_fields(std::string_view text, const Type& type);
/// What a cast takes: the same, or a whole literal such as "INTERVAL '1-2' YEAR TO MONTH".
std::optional<int64_t> parse_ansi_interval(std::string_view text, const Type& type);

/// "INTERVAL '1 02' DAY TO HOUR", of months or microseconds.
std::string format_ansi_interval(int64_t value, const Type& type);
/// "1 years 2 days 3.5 seconds".
std::string format_calendar_interval(const CalendarInterval& interval);
}  // namespace skiff
