#pragma once
#include "plan/table.h"

namespace skiff {
/// The column `id`: from `start`, by `step` (not 0), short of `end`, cut into partitions as Spark cuts it.
TablePtr make_range_table(int64_t start, int64_t end, int64_t step, int32_t partitions);
}  // namespace skiff
