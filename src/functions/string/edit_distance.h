#pragma once
#include <cstdint>
#include <string_view>

namespace skiff {
/// The Levenshtein distance, in characters.
int32_t edit_distance(std::string_view left, std::string_view right);
}  // namespace skiff
