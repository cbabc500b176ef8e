#pragma once
#include <string_view>
#include <vector>

#include "types/type.h"

namespace skiff {
/// A run of bytes of a text.
struct TextMatch {
  size_t begin;
  size_t end;
};

/// From the left, each run of whole characters that equals `part` in the collation; they may overlap. None if
/// `part` is empty.
std::vector<TextMatch> collated_matches(std::string_view text, std::string_view part, CollationId id);
/// Those of them that a search finds which goes on after each match.
std::vector<TextMatch> without_overlaps(std::vector<TextMatch> matches);
}  // namespace skiff
