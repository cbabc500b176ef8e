#pragma once
#include "exec/pipeline.h"

namespace skiff {
/// Runs the stream in parallel and hands its batches, with their sizes in bytes, to `consume` on this thread
/// and in order, until that returns false. A row that would come later raises no error.
void for_each_in_order(QueryContext& context, Stream stream, OperatorStats& stats,
                       FunctionRef<bool(Batch, size_t)> consume);

/// Cuts the stream into chunks, has the workers encode them, and appends them in order. Does not commit.
void write_in_order(QueryContext& context, Stream stream, OperatorStats& stats, Writer& writer);
}  // namespace skiff
