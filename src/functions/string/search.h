#pragma once
#include <span>
#include <string>
#include <vector>

#include "vector/string_view.h"

namespace skiff {
/// Text that starts with `prefix`, ends with `suffix`, and has the `needles` in order between them, with no
/// two parts overlapping. No needle is empty.
struct PartsPattern {
  std::string prefix;
  std::vector<std::string> needles;
  std::string suffix;
};

/// Sets each of `matches` to 0 or 1. The strings are a vector's, whose padding is read.
void match_parts(const PartsPattern& pattern, std::span<const StringView> strings, uint8_t* matches);
}  // namespace skiff
