#pragma once
#include <algorithm>
#include <span>

#include "vector/vector.h"

namespace skiff {
/// For each value, how many items of `ascending` come before it, as `is_before(item, value)` says.
/// It takes one step for many values at a time, so that no step waits for the last or has to be predicted.
template <class IsBefore>
void count_before(std::span<const uint64_t> ascending, std::span<const uint64_t> values,
                  const IsBefore& is_before, RowIndex* __restrict counts) {
  constexpr size_t kValuesAtOnce = 512;
  std::fill_n(counts, values.size(), 0);
  for (size_t first = 0; first < values.size(); first += kValuesAtOnce) {
    const size_t end = std::min(first + kValuesAtOnce, values.size());
    for (auto left = static_cast<RowIndex>(ascending.size()); left > 0; left /= 2) {
      const RowIndex step = (left + 1) / 2;
      for (size_t i = first; i < end; ++i)
        counts[i] += step * static_cast<RowIndex>(is_before(ascending[counts[i] + step - 1], values[i]));
    }
  }
}
}  // namespace skiff
