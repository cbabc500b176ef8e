#pragma once
#include <string_view>

namespace skiff {
/// The SQLSTATE of one of Spark's error conditions, with or without a sub-condition; empty if it has none.
std::string_view sql_state_of(std::string_view condition);
}  // namespace skiff
