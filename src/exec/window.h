#pragma once
#include "exec/pipeline.h"
#include "plan/plans.h"

namespace skiff {
/// Hashes whole window partitions into spillable buckets; the stream that is returned sorts one bucket at a
/// time and computes its functions.
Stream window_stream(QueryContext& context, OperatorStats& stats, const Window& window, Stream input);
}  // namespace skiff
