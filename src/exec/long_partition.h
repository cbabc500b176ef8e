#pragma once
#include "exec/window_stretch.h"

namespace skiff {
/// A window over one partition that is too long for a task. It is sorted into blocks, and each call goes
/// through them once if a stretch needs something of those before it. Then the stretches are computed in
/// parallel.
Stream long_partition_stream(QueryContext& context, OperatorStats& stats,
                             std::shared_ptr<const WindowLayout> layout, Blocks blocks);
}  // namespace skiff
