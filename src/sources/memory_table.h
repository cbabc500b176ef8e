#pragma once
#include "plan/table.h"

namespace skiff {
/// A table over batches of any size, cut into `partitions` even logical partitions as Spark cuts local data.
TablePtr make_memory_table(Schema schema, std::vector<Batch> batches, int32_t partitions = 1);
}  // namespace skiff
