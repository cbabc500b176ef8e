#pragma once
#include "exec/buckets.h"
#include "exec/row_order.h"

// Cutting rows into ranges of their keys. Equal keys share a range, and keep their order.
namespace skiff {
/// Cuts at sampled keys into `buckets` ranges of about one size, in order.
std::vector<Blocks> distribute_by_range(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                        size_t buckets, const RowOrder& order);

/// Cuts rows into ranges, and those again, until each is small enough for a task or has just one key.
class RangeCutter {
 public:
  struct Work {
    std::function<Batch(const Batch&)> on_small;
    std::function<Stream(Blocks)> on_one_key;  ///< For a range that is too large.
  };

  RangeCutter(QueryContext& context, OperatorStats& stats, RowOrder order, BucketLimit limit, Work work);
  /// Adds to `out` what the work makes of each range of the blocks, in order.
  void add(Blocks blocks, BucketStream& out) const;
  Stream stream_of(Blocks blocks) const;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

/// All of the rows in order, under their own partition.
Stream sorted_stream(QueryContext& context, OperatorStats& stats, std::vector<Blocks> partitions,
                     const RowOrder& order);
}  // namespace skiff
