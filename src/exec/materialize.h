#pragma once
#include "exec/block.h"
#include "exec/pipeline.h"

namespace skiff {
/// Runs the stream and keeps its rows, in order.
Blocks materialize(QueryContext& context, Stream stream, OperatorStats& stats);

/// The blocks' rows. Each block is let go once it has been read.
Source block_source(QueryContext& context, OperatorStats& stats, Blocks blocks);

/// The batch's rows as one batch for each bucket, some of them empty, in their order.
std::vector<Batch> scatter(const Batch& batch, const RowIndex* bucket_of_row, size_t buckets);

/// Sets the bucket of each row of a batch whose first row is the `first_row`-th of all.
using AssignBuckets = FunctionRef<void(const Batch& batch, size_t first_row, RowIndex* buckets)>;
/// Moves the rows into buckets, in parallel; within one they keep their order. With one bucket nothing moves.
std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Blocks blocks, size_t buckets,
                               AssignBuckets assign);

/// Distributes by the hash of `keys` columns from `first_key` on.
std::vector<Blocks> distribute_by_hash(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                       size_t buckets, size_t first_key, size_t keys);

/// Into how many buckets to cut the blocks, so that each suits the caches and one step of a task.
size_t bucket_count(const Blocks& blocks);

/// A source with a morsel for each bucket that has rows: what `compute` makes of them all.
Source bucket_source(QueryContext& context, OperatorStats& stats, std::vector<Blocks> buckets,
                     std::function<Batch(const Batch&)> compute);
}  // namespace skiff
