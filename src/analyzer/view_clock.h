#pragma once
#include "plan/node.h"
#include "types/sql_settings.h"

namespace skiff {
struct Call;

bool reads_clock(const Call& call);
/// A DataFrame's view is resolved once, but `current_timestamp()` and its kin tell the time of each query.
PlanPtr with_current_clock(const PlanPtr& view, const SqlSettings& settings);
}  // namespace skiff
