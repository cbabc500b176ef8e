#pragma once
#include <algorithm>
#include <bit>
#include <span>
#include <string_view>
#include <vector>

#include "vector/compare.h"

namespace skiff::parquet {
/// Numbers distinct values in the order in which they come. `T` is an integer or a StringView.
template <class T>
class ValueDictionary {
 public:
  /// For about so many values.
  explicit ValueDictionary(size_t values) : slots_(std::bit_ceil(std::clamp<size_t>(values * 4, 4, 4096))) {
    entries_.reserve(slots_.size() / 4);
  }

  std::span<const T> entries() const { return entries_; }

  uint32_t code_of(const T& value) {
    uint32_t& slot = find(value);
    if (slot != 0) return slot - 1;
    entries_.push_back(value);
    slot = static_cast<uint32_t>(entries_.size());
    if (entries_.size() * 4 > slots_.size()) grow();
    return static_cast<uint32_t>(entries_.size() - 1);
  }

 private:
  static uint64_t hash(const T& value) {
    if constexpr (std::is_same_v<T, StringView>) {
      return value.is_inline() ? hash_integer(value.word(0) ^ hash_integer(value.word(1)))
                               : std::hash<std::string_view>()(value.view());
    } else if constexpr (sizeof(T) > 8) {
      return hash_integer(static_cast<uint64_t>(value) ^ hash_integer(static_cast<uint64_t>(value >> 64)));
    } else {
      return hash_integer(value);
    }
  }

  uint32_t& find(const T& value) {
    const size_t mask = slots_.size() - 1;
    size_t at = hash(value) & mask;
    while (slots_[at] != 0 && entries_[slots_[at] - 1] != value) at = (at + 1) & mask;
    return slots_[at];
  }

  void grow() {
    slots_.assign(slots_.size() * 4, 0);
    for (uint32_t code = 0; code < entries_.size(); ++code) find(entries_[code]) = code + 1;
  }

  std::vector<T> entries_;
  std::vector<uint32_t> slots_;  ///< A code plus one; 0 is free.
};
}  // namespace skiff::parquet
