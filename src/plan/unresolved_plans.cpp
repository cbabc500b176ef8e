#include "plan/unresolved_plans.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedRelation);
SKIFF_PLAN(UnresolvedTableFunction);
SKIFF_PLAN(UnresolvedValues);
SKIFF_PLAN(UnresolvedRename);
SKIFF_PLAN(UnresolvedWith);
SKIFF_PLAN(UnresolvedSelect);
SKIFF_PLAN(UnresolvedFilter);
SKIFF_PLAN(UnresolvedJoin);
SKIFF_PLAN(UnresolvedSetOperation);
SKIFF_PLAN(UnresolvedSort);
SKIFF_PLAN(UnresolvedLimit);
SKIFF_PLAN(UnresolvedTail);
SKIFF_PLAN(UnresolvedWithColumns);
SKIFF_PLAN(UnresolvedRenameColumns);
SKIFF_PLAN(UnresolvedDrop);
SKIFF_PLAN(UnresolvedDeduplicate);
SKIFF_PLAN(UnresolvedRepartition);
SKIFF_PLAN(UnresolvedSample);
SKIFF_PLAN(UnresolvedHint);
}  // namespace skiff
