#pragma once
#include "exec/key_filter.h"
#include "exec/pipeline.h"
#include "plan/plans.h"

namespace skiff {
using PlanInput = FunctionRef<Stream(const Plan& input, const JoinFilters& filters)>;

/// Runs the build side, then returns the probe side's stream with the probe added. `filters` are those of the
/// joins above; each side gets the ones that hold for it, and the probe side also this join's own.
Stream join_stream(QueryContext& context, OperatorStats& stats, const Join& join, const JoinFilters& filters,
                   PlanInput plan_input);
}  // namespace skiff
