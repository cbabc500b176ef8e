#include "sql/table_commands.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(CreateDatabase);
SKIFF_PLAN(AlterDatabase);
SKIFF_PLAN(DropDatabase);
SKIFF_PLAN(UseDatabase);
SKIFF_PLAN(CreateTable);
SKIFF_PLAN(CreateView);
SKIFF_PLAN(DropTable);
SKIFF_PLAN(TruncateTable);
SKIFF_PLAN(Insert);
SKIFF_PLAN(RefusedTableOperation);
SKIFF_PLAN(RenameTable);
SKIFF_PLAN(AlterTable);
SKIFF_PLAN(AlterView);
SKIFF_PLAN(AddColumns);
SKIFF_PLAN(AlterColumn);
SKIFF_PLAN(AddPartitions);
SKIFF_PLAN(DropPartitions);
SKIFF_PLAN(RenamePartition);
SKIFF_PLAN(RepairTable);
SKIFF_PLAN(AnalyzeTable);
SKIFF_PLAN(RefreshTable);
SKIFF_PLAN(ShowObjects);
SKIFF_PLAN(ShowTable);
SKIFF_PLAN(DescribeDatabase);
SKIFF_PLAN(DescribeTable);
}  // namespace skiff
