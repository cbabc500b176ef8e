#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace skiff {
/// `text` in quotes, with JSON's escapes.
std::string json_string(std::string_view text);
/// A member of a JSON object, such as a field's metadata; empty unless it is there and is a string.
std::optional<std::string> json_string_member(std::string_view object, std::string_view key);
}  // namespace skiff
