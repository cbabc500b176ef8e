#pragma once
#include "errors/function_ref.h"
#include "functions/window/window_input.h"
#include "plan/expressions.h"
#include "vector/sort.h"

namespace skiff {
/// Each row's frame. `rows` has the columns `names`; `order` is that of the window's first sort key.
std::vector<RowRange> find_frames(const WindowCall& call, const WindowInput& input, const Batch& rows,
                                  const Attributes& names, SortOrder order);

/// The aggregate of each row's frame, over the rows that are set in `included`, or all if that is absent.
/// Values are added in row order, so sums of doubles are Spark's to the last bit.
VectorPtr aggregate_frames(const AggregateFunction& function, const WindowInput& input,
                           const Buffer& included, FunctionRef<void()> check_cancelled);
}  // namespace skiff
