#pragma once
#include "exec/materialize.h"

// Cutting rows into buckets, each of which can be worked on by itself in memory.
namespace skiff {
/// The batch's rows as one batch for each bucket, some of them empty, in their order.
std::vector<Batch> scatter(const Batch& batch, const RowIndex* bucket_of_row, size_t buckets);

/// Sets the bucket of each row of a batch whose first row is the `first_row`-th of all.
using AssignBuckets = std::function<void(const Batch& batch, size_t first_row, RowIndex* buckets)>;
/// By the hash of the columns at `keys`. A bucket is cut further with another `level`.
AssignBuckets by_hash(std::vector<size_t> keys, size_t buckets, int level = 0);

/// Moves the rows into buckets, in parallel; within one they keep their order. With one bucket nothing moves.
std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Blocks blocks, size_t buckets,
                               const AssignBuckets& assign);
/// The same for rows as they come, which lose their order and have no `first_row`.
std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Stream stream, size_t buckets,
                               const AssignBuckets& assign);

constexpr size_t kMostBuckets = 256;
/// Into how many buckets to cut the blocks, so that each suits the caches and one step of a task.
size_t bucket_count(const QueryContext& context, const Blocks& blocks);

/// Says whether a bucket is small enough for one task: for the memory, and to leave no core idle.
class BucketLimit {
 public:
  /// `all_working_bytes` is of all the buckets together.
  BucketLimit(const QueryContext& context, size_t all_working_bytes);
  bool allows(const Blocks& bucket) const;

 private:
  size_t bytes_;
  size_t rows_;
};

/// Puts together, in order, the rows of buckets that are small enough and of those that need more work.
class BucketStream {
 public:
  using Compute = std::function<Batch(Reservation& memory)>;
  BucketStream(QueryContext& context, OperatorStats& stats) : context_(context), stats_(stats) {}

  /// One task will compute these rows.
  void add(size_t rows, Compute compute);
  /// The same from the blocks' rows, if there are any.
  void add(Blocks blocks, std::function<Batch(const Batch&)> compute);
  /// The driver will plan these when their turn comes.
  void add_later(Blocks blocks, std::function<Stream(Blocks)> plan);
  Stream finish();

 private:
  void end_pipeline();

  QueryContext& context_;
  OperatorStats& stats_;
  std::vector<Compute> morsels_;
  size_t rows_ = 0;
  std::vector<Pipeline> pipelines_;
};
}  // namespace skiff
