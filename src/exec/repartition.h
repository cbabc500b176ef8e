#pragma once
#include "exec/pipeline.h"
#include "plan/plans.h"

namespace skiff {
/// Gives the rows their new logical partitions, in partition order. Only coalescing moves no row.
Stream repartition_stream(QueryContext& context, OperatorStats& stats, const Repartition& repartition,
                          Stream input);
}  // namespace skiff
