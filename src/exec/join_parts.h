#pragma once
#include "exec/join_probe.h"

// Joins whose build side may not fit in memory. Blocks have a side's columns and its keys.
namespace skiff {
/// Whether the build side's table takes no more than its share of the memory.
bool fits_in_table(const QueryContext& context, const Blocks& build);

/// Joins two sides that are both kept. The smaller is built, if the join allows; if it is too large, both are
/// cut by the keys' hash, and rows that no cut can part are joined a chunk at a time.
Stream join_blocks(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> shape,
                   Blocks left, Blocks right);

/// The same for a join with keys whose `build` side is too large. The other side is cut as it comes.
Stream join_in_parts(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> shape,
                     Side build, Blocks blocks, FunctionRef<Stream()> plan_probe);
}  // namespace skiff
