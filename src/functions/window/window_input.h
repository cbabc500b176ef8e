#pragma once
#include <span>

#include "vector/vector.h"

namespace skiff {
/// The rows from `begin` up to `end`, which is never less.
struct RowRange {
  RowIndex begin;
  RowIndex end;

  RowIndex size() const { return end - begin; }
  bool operator==(const RowRange& other) const = default;
};

/// Whole partitions, one after another, each in the window's order. Each span has an item for every row.
struct WindowInput {
  std::span<const VectorPtr> arguments;
  std::span<const RowRange> partitions;
  std::span<const RowRange> peers;   ///< The rows that tie with it.
  std::span<const RowRange> frames;  ///< Only for a function that `uses_frame`.

  RowIndex rows() const { return static_cast<RowIndex>(partitions.size()); }
};
}  // namespace skiff
