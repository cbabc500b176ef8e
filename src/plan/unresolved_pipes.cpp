#include "plan/unresolved_pipes.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedPipe);
}  // namespace skiff
