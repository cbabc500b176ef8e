#pragma once
#include <optional>
#include <string>
#include <string_view>

#include "types/time_zone.h"
#include "types/type.h"

// Dates and times as casts and literals spell them. An empty result means that the text is not one.
namespace skiff {
/// "2020", "2020-1", "2020-01-02", "2020-01-02 anything".
std::optional<int32_t> parse_date(std::string_view text);

struct TimestampText {
  int64_t local_micros;            ///< If `time_only`, since midnight.
  const TimeZone* zone = nullptr;  ///< If the text names one.
  bool time_only = false;
};
std::optional<TimestampText> parse_timestamp_text(std::string_view text);
/// `zone` applies unless the text names one. A time alone is on the day of `now_micros`.
std::optional<int64_t> parse_timestamp(std::string_view text, const TimeZone& zone, int64_t now_micros = 0);
/// Ignores a zone in the text.
std::optional<int64_t> parse_timestamp_ntz(std::string_view text);
/// Nanoseconds since midnight.
std::optional<int64_t> parse_time(std::string_view text);
/// The slot of a date or timestamp for "epoch", "now", "today", "tomorrow" and "yesterday", which only
/// constants may be.
std::optional<int64_t> parse_special_datetime(std::string_view text, TypeId type, const TimeZone& zone,
                                              int64_t now_micros);

std::string format_date(int32_t days);
/// "2020-01-02 03:04:05.6", of wall-clock time: see `TimeZone::to_local`.
std::string format_timestamp(int64_t local_micros);
std::string format_time(int64_t nanos);
/// ".25" for 250000, and nothing for 0.
std::string format_fraction(int64_t micros);
}  // namespace skiff
