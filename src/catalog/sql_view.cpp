#include "catalog/sql_view.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(SqlView);
}  // namespace skiff
