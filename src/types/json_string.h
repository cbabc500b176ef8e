#pragma once
#include <string>
#include <string_view>

namespace skiff {
/// `text` in quotes, with JSON's escapes.
std::string json_string(std::string_view text);
}  // namespace skiff
