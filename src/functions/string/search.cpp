#include "functions/string/search.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "functions/string/search.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace skiff::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

/// The end of the first `needle` in [from, end), or null. Three of its bytes are tried at every place at
/// once.
HWY_INLINE const char* find_end(const char* from, const char* end, std::string_view needle) {
  const hn::CappedTag<uint8_t, Buffer::kPadding> tag;
  const auto size = static_cast<ptrdiff_t>(needle.size());
  while (end - from >= size) {
    const auto has_byte = [&](ptrdiff_t at) HWY_ATTR {
      return hn::Eq(hn::LoadU(tag, reinterpret_cast<const uint8_t*>(from + at)),
                    hn::Set(tag, static_cast<uint8_t>(needle[at])));
    };
    const auto places = hn::FirstN(tag, std::min<size_t>(end - from - size + 1, hn::Lanes(tag)));
    const intptr_t found = hn::FindFirstTrue(
        tag, hn::And(hn::And(places, has_byte(0)), hn::And(has_byte(size / 2), has_byte(size - 1))));
    if (found >= 0 && std::memcmp(from + found, needle.data(), needle.size()) == 0)
      return from + found + size;
    from += found >= 0 ? found + 1 : static_cast<intptr_t>(hn::Lanes(tag));
  }
  return nullptr;
}

void match_parts_simd(const PartsPattern& pattern, std::span<const StringView> strings,
                      uint8_t* HWY_RESTRICT matches) {
  const std::string_view prefix = pattern.prefix;
  const std::string_view suffix = pattern.suffix;
  const std::span<const std::string> needles = pattern.needles;
  // A view holds its first four bytes, so most rows fail the prefix without touching their text.
  const uint64_t head_mask = ((uint64_t{1} << (8 * std::min<size_t>(prefix.size(), 4))) - 1) << 32;
  const uint64_t head = StringView(prefix).word(0) & head_mask;
  for (const StringView& string : strings) {
    const std::string_view text = string.view();
    const bool ends_match = (string.word(0) & head_mask) == head &&
                            text.size() >= prefix.size() + suffix.size() &&
                            (prefix.size() <= 4 || text.starts_with(prefix)) && text.ends_with(suffix);
    const char* from = ends_match ? text.data() + prefix.size() : nullptr;
    for (size_t i = 0; from && i < needles.size(); ++i)
      from = find_end(from, text.end() - suffix.size(), needles[i]);
    *matches++ = from ? 1 : 0;
  }
}
}  // namespace
}  // namespace skiff::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff {
HWY_EXPORT(match_parts_simd);

void match_parts(const PartsPattern& pattern, std::span<const StringView> strings, uint8_t* matches) {
  HWY_DYNAMIC_DISPATCH(match_parts_simd)(pattern, strings, matches);
}
}  // namespace skiff
#endif
