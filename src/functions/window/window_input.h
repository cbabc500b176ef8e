#pragma once
#include <span>

#include "vector/row_range.h"

namespace skiff {
/// Whole partitions, one after another, each in the window's order. Each span has an item for every row.
struct WindowInput {
  std::span<const VectorPtr> arguments;
  std::span<const RowRange> partitions;
  std::span<const RowRange> peers;   ///< The rows that tie with it.
  std::span<const RowRange> frames;  ///< Only for a function that `uses_frame`.

  RowIndex rows() const { return static_cast<RowIndex>(partitions.size()); }
};
}  // namespace skiff
