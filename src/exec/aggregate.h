#pragma once
#include "exec/pipeline.h"
#include "plan/plans.h"

namespace skiff {
/// Runs the input through a small table in each task. Full tables become spillable blocks of keys and states;
/// the stream that is returned merges one part of them at a time.
Stream aggregate_stream(QueryContext& context, OperatorStats& stats, const Aggregate& aggregate,
                        Stream input);
}  // namespace skiff
