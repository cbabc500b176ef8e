#pragma once
#include "exec/block.h"
#include "plan/table.h"

namespace skiff {
/// A table over blocks, which stay free to spill. Requires: their partitions ascend.
TablePtr make_block_table(Schema schema, Blocks blocks, int32_t partitions);
}  // namespace skiff
