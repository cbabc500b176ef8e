#include "functions/collation/matches.h"

#include <unicode/usearch.h>
#include <unicode/utf8.h>

#include "errors/spark_error.h"
#include "functions/string/utf8.h"
#include "types/collation.h"

namespace skiff {
namespace {
/// UTF-16, with the byte at which each unit's character starts, and one more for the end.
struct WideText {
  explicit WideText(std::string_view text) {
    for (size_t i = 0; i < text.size();) {
      const size_t start = i;
      UChar32 code = 0;
      U8_NEXT_OR_FFFD(text, i, text.size(), code);
      if (code > 0xffff) units += U16_LEAD(code);
      units += code > 0xffff ? U16_TRAIL(code) : static_cast<char16_t>(code);
      offsets.resize(units.size(), start);
    }
    offsets.push_back(text.size());
  }
  int32_t size() const { return static_cast<int32_t>(units.size()); }

  std::u16string units;
  std::vector<size_t> offsets;
};

std::vector<TextMatch> icu_matches(std::string_view text, std::string_view part, CollationId id) {
  const WideText target(text);
  const WideText pattern(part);
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUStringSearchPointer search(
      usearch_openFromCollator(pattern.units.data(), pattern.size(), target.units.data(), target.size(),
                               static_cast<const UCollator*>(icu_collator(id)), nullptr, &status));
  usearch_setAttribute(search.getAlias(), USEARCH_OVERLAP, USEARCH_ON, &status);
  SKIFF_CHECK(U_SUCCESS(status));
  std::vector<TextMatch> matches;
  for (int32_t last = -1, at = usearch_first(search.getAlias(), &status); at > last;
       last = std::exchange(at, usearch_next(search.getAlias(), &status))) {
    const int32_t length = usearch_getMatchedLength(search.getAlias());
    if (length > 0) matches.push_back({target.offsets[at], target.offsets[at + length]});
  }
  return matches;
}
}  // namespace

std::vector<TextMatch> collated_matches(std::string_view text, std::string_view part, CollationId id) {
  if (text.empty() || part.empty()) return {};
  id &= ~kTrimsFlag;
  if (is_icu_collation(id)) return icu_matches(text, part, id);
  // A letter's key can be longer than the letter, and a match must not end inside one.
  constexpr size_t kInside = std::string::npos;
  std::string keys;
  std::vector<size_t> offsets;
  for (size_t offset = 0; offset < text.size(); offset += char_bytes(text, offset)) {
    offsets.push_back(offset);
    keys += collation_key(text.substr(offset, char_bytes(text, offset)), id);
    offsets.resize(keys.size(), kInside);
  }
  offsets.push_back(text.size());
  const std::string wanted = collation_key(part, id);
  std::vector<TextMatch> matches;
  for (size_t at = keys.find(wanted); at != std::string::npos; at = keys.find(wanted, at + 1)) {
    const TextMatch match{offsets[at], offsets[at + wanted.size()]};
    if (match.begin != kInside && match.end != kInside) matches.push_back(match);
  }
  return matches;
}

std::vector<TextMatch> without_overlaps(std::vector<TextMatch> matches) {
  size_t kept = 0;
  for (const TextMatch& match : matches) {
    if (kept == 0 || match.begin >= matches[kept - 1].end) matches[kept++] = match;
  }
  matches.resize(kept);
  return matches;
}
}  // namespace skiff
