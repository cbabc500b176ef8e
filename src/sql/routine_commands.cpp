#include "sql/routine_commands.h"

#include "plan/node_ops.h"
#include "sql/script.h"

namespace skiff {
SKIFF_PLAN(CreateFunction);
SKIFF_PLAN(DropFunction);
SKIFF_PLAN(RefreshFunction);
SKIFF_PLAN(ShowFunctions);
SKIFF_PLAN(DescribeFunction);
SKIFF_PLAN(SetPath);
SKIFF_PLAN(DeclareVariables);
SKIFF_PLAN(DropVariable);
SKIFF_PLAN(SetVariables);
SKIFF_PLAN(ExecuteImmediate);
SKIFF_PLAN(CursorCommand);
SKIFF_PLAN(Script);
}  // namespace skiff
