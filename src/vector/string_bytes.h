#pragma once
#include <span>

#include "vector/string_view.h"

// Moving the bytes of strings, which always lie in padded Buffers.
namespace skiff {
/// `memcpy` without a call for short text. It may read and write up to Buffer::kPadding bytes too many.
inline void copy_padded(char* to, const char* from, size_t size) {
  constexpr size_t kStep = 32;
  if (size > kStep * 2) {
    std::memcpy(to, from, size);
    return;
  }
  std::memcpy(to, from, kStep);
  if (size > kStep) std::memcpy(to + kStep, from + kStep, kStep);
}

/// The bytes of those that are not inline.
inline size_t long_bytes(std::span<const StringView> views) {
  size_t bytes = 0;
  for (const StringView& view : views) bytes += view.is_inline() ? 0 : view.size();
  return bytes;
}

/// Asks for the bytes of the string some places ahead, as they may lie anywhere.
inline void prefetch_ahead(std::span<const StringView> views, size_t index) {
  constexpr size_t kDistance = 16;
  if (index + kDistance < views.size()) {
    const char* start = views[index + kDistance].data();
    __builtin_prefetch(start);
    __builtin_prefetch(start + 32);
  }
}

/// Points the views at copies of their bytes in `heap`.
inline void move_bytes_to(StringHeap& heap, std::span<StringView> views) {
  const size_t bytes = long_bytes(views);
  if (bytes == 0) return;
  char* next = heap.allocate(bytes);
  for (size_t i = 0; i < views.size(); ++i) {
    prefetch_ahead(views, i);
    const uint32_t size = views[i].size();
    if (views[i].is_inline()) continue;
    copy_padded(next, views[i].data(), size);
    const uint64_t words[] = {views[i].word(0), reinterpret_cast<uint64_t>(next)};
    std::memcpy(static_cast<void*>(&views[i]), words, sizeof(words));
    next += size;
  }
}
}  // namespace skiff
