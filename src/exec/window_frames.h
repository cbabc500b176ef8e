#pragma once
#include "exec/window_rows.h"
#include "functions/aggregate/accumulator.h"
#include "plan/expressions.h"

// Aggregates over frames. Values are added in row order, so sums of doubles are Spark's to the last bit.
namespace skiff {
/// What is known beforehand of the first frame of a stretch: its saved state, or the result if there is no
/// other frame. Both may be missing.
struct FrameSeed {
  Vectors state;
  VectorPtr result;
};

/// Feeds chosen rows of a call's arguments to an accumulator, a batch at a time.
class FrameFeeder {
 public:
  /// The reader has the call's `fed_exprs`.
  FrameFeeder(const QueryContext& context, const WindowCall& call, WindowReader& reader, RowIndex groups);

  void add(RowRange rows, RowIndex group);
  /// To a group that is still empty.
  void restore(const Vectors& state, RowIndex group);
  /// Of the only group, to which more may then be added.
  Vectors save();
  VectorPtr finish(RowIndex count);

 private:
  void read_from(RowIndex row);
  void flush();

  const QueryContext& context_;
  const WindowCall& call_;
  WindowReader& reader_;
  std::unique_ptr<Accumulator> accumulator_;
  RowIndex groups_;
  Batch arguments_;
  RowIndex first_ = 0;  ///< Of `arguments_`.
  Buffer included_;
  Selection rows_;
  std::vector<RowIndex> ids_;
};

/// The arguments, then the filter.
Exprs fed_exprs(const WindowCall& call);

/// The aggregate of each frame.
VectorPtr aggregate_frames(const QueryContext& context, const WindowCall& call, const WindowRows& rows,
                           std::span<const RowRange> frames, const FrameSeed& seed);
}  // namespace skiff
