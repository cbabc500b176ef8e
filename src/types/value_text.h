#pragma once
#include <string>

#include "types/value.h"

namespace skiff {
/// The value as Spark spells a literal in SQL: 1L, 'a', DATE '2020-01-01', 1.5BD, NULL. Timestamps are in
/// UTC.
std::string to_sql(const Value& value);
}  // namespace skiff
