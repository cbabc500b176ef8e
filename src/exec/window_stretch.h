#pragma once
#include "exec/row_order.h"
#include "exec/window_frames.h"

namespace skiff {
/// A window over an input that has its keys as columns.
struct WindowLayout {
  const QueryContext& context;
  Attributes names;    ///< The input's columns, then computed keys.
  size_t own_columns;  ///< The input's.
  RowOrder partition;
  RowOrder order;
  std::vector<WindowCall> calls;
};

/// What one call needs for a stretch of a long partition, from the rows before it.
struct CallStart {
  FrameSeed seed;
  std::any carry;
  std::shared_ptr<PresentCounts> counts;
};

/// Computes a window's calls for the rows at hand.
class WindowStretch {
 public:
  WindowStretch(const WindowLayout& layout, WindowRows rows);

  std::vector<RowRange> frames(const WindowCall& call);
  /// Leaves in `start.carry` what the next stretch needs.
  VectorPtr compute(const WindowCall& call, CallStart& start);
  /// The window's output, given a start for each call.
  Batch output(std::vector<CallStart> starts);

 private:
  std::span<const RowRange> peers();
  std::vector<RowIndex> find_edges(const FrameBound& bound, bool is_end);

  const WindowLayout& layout_;
  WindowRows rows_;
  std::vector<uint8_t> starts_;  ///< Where a partition begins, and later where ties do.
  std::vector<RowRange> partitions_;
  std::vector<RowRange> peers_;
};

/// The columns that the window's order and the call read.
WantedColumns columns_for(const WindowLayout& layout, const WindowCall& call);
}  // namespace skiff
