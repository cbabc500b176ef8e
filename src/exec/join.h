#pragma once
#include "exec/pipeline.h"
#include "exec/runtime_filter.h"
#include "plan/plans.h"

namespace skiff {
/// Runs the build side, then returns the probe side's stream with the probe added. `filters` are those of the
/// joins above; each side gets the ones that hold for it, and the probe side also this join's own.
/// A build side that is too large for memory, or for its estimate, makes it keep both sides and join them in
/// parts.
Stream join_stream(QueryContext& context, OperatorStats& stats, const Join& join,
                   const RuntimeFilters& filters, PlanInput plan_input);
}  // namespace skiff
