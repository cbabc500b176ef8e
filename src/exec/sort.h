#pragma once
#include "exec/pipeline.h"
#include "plan/plans.h"

namespace skiff {
/// Cuts the input into spillable ranges; the stream that is returned sorts one at a time. With a small limit,
/// each task keeps only its best rows, and the scan learns which can no longer be among them.
Stream sort_stream(QueryContext& context, OperatorStats& stats, const Sort& sort, RuntimeFilters filters,
                   PlanInput plan_input);
}  // namespace skiff
