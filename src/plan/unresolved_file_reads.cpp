#include "plan/unresolved_file_reads.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedFileFacts);
SKIFF_PLAN(UnresolvedTableWithOptions);
}  // namespace skiff
