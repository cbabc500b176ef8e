#pragma once
#include <string>
#include <string_view>

namespace skiff {
bool is_valid_utf8(std::string_view text);
/// Appends the text with U+FFFD for each malformed sequence.
void append_valid_utf8(std::string& out, std::string_view text);
}  // namespace skiff
