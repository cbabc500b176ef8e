#include "plan/unresolved_pivots.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedPivot);
SKIFF_PLAN(UnresolvedUnpivot);
}  // namespace skiff
