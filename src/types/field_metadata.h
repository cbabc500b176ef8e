#pragma once
#include <optional>
#include <string>
#include <string_view>

// The texts in a field's metadata, which is a JSON object or empty.
namespace skiff {
std::optional<std::string> metadata_text(std::string_view metadata, std::string_view key);
/// Without a text it removes the key.
void set_metadata_text(std::string& metadata, std::string_view key, const std::optional<std::string>& text);
}  // namespace skiff
