#pragma once
#include <any>
#include <span>

#include "vector/row_range.h"

namespace skiff {
/// A function's first argument in any row of the partitions, at hand or not.
class WindowValues {
 public:
  virtual ~WindowValues() = default;
  /// Null for kNoRow.
  virtual VectorPtr take(std::span<const RowIndex> rows) = 0;
  /// How many rows before this one are not null.
  virtual RowIndex present_before(RowIndex row) = 0;
  /// The row that is not null and has `count` such rows before it.
  virtual RowIndex present_row(RowIndex count) = 0;
};

/// Some rows in the window's order: whole partitions, or a stretch of one that is long. Each span has an item
/// for every row at hand, and ranges number those rows from `first_row`.
struct WindowInput {
  RowIndex first_row;
  std::span<const VectorPtr> arguments;
  std::span<const RowRange> partitions;
  std::span<const RowRange> peers;   ///< The rows that tie with it.
  std::span<const RowRange> frames;  ///< Only for a function that `uses_frame`.
  WindowValues& values;
  /// What the function left here after the stretch before. One that leaves nothing sees stretches in
  /// parallel.
  std::any& carry;

  RowIndex rows() const { return static_cast<RowIndex>(partitions.size()); }
  /// How many rows of its partition come before one at hand.
  RowIndex place(RowIndex row) const { return first_row + row - partitions[row].begin; }
};
}  // namespace skiff
