#pragma once
#include "exec/group_states.h"
#include "exec/pipeline.h"
#include "exec/saved_groups.h"

namespace skiff {
/// The result of an aggregation. A task merges each part; one that is too large is cut again first, and the
/// lists of a single group that is too large are sorted and folded.
Stream merged_groups(QueryContext& context, OperatorStats& stats, AggregateLayout layout,
                     std::vector<SavedGroups::Part> parts);
}  // namespace skiff
