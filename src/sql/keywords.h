#pragma once
#include <map>
#include <string_view>

#include "types/sql_settings.h"

namespace skiff {
/// Spark's keywords in lower case, and whether the SQL standard reserves each.
const std::map<std::string_view, bool>& keywords();
/// Whether the reserved ones cannot be names.
bool reserves_keywords(const SqlSettings& settings);
}  // namespace skiff
