#include "plan/unresolved_ranked_joins.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedNearestJoin);
SKIFF_PLAN(UnresolvedAsOfJoin);
}  // namespace skiff
