#pragma once
#include <string>
#include <string_view>

#include "types/time_zone.h"
#include "types/value.h"

namespace skiff {
/// The value as Spark spells a literal in SQL: 1L, 'a', DATE '2020-01-01', 1.5BD, NULL.
std::string to_sql(const Value& value, const TimeZone& zone = TimeZone::utc());
/// What a cast to string gives for a value of any type that is stored as an integer.
std::string format_integer_slot(Int128 slot, const Type& type, const TimeZone& zone);
/// Two upper-case digits for each byte.
std::string to_hex(std::string_view bytes);
}  // namespace skiff
