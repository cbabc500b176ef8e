#include "sql/cache_commands.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(CacheTable);
SKIFF_PLAN(UncacheTable);
}  // namespace skiff
