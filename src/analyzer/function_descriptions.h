#pragma once
#include <string_view>

namespace skiff {
/// One line on a built-in function of any kind, named in lower case. Empty for one that only the DataFrame
/// API or the analyzer calls, which is not listed.
std::string_view describe_builtin(std::string_view name);
}  // namespace skiff
