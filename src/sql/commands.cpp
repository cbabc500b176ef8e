#include "sql/commands.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(SetCatalog);
SKIFF_PLAN(SetSetting);
SKIFF_PLAN(ResetSetting);
SKIFF_PLAN(Explain);
SKIFF_PLAN(Describe);
}  // namespace skiff
