#pragma once
#include "exec/block.h"
#include "exec/pipeline.h"

namespace skiff {
/// Makes blocks of a good size from batches of any: it joins small ones, and cuts those with long values.
class BlockMaker {
 public:
  BlockMaker(const QueryContext& context, const OperatorStats& stats) : context_(context), stats_(stats) {}

  void add(const Batch& batch);
  /// Of what was added since the last `take`.
  size_t bytes() const { return bytes_; }
  Blocks take();

 private:
  void flush();

  const QueryContext& context_;
  const OperatorStats& stats_;
  std::vector<Batch> small_;
  size_t small_rows_ = 0;
  size_t small_bytes_ = 0;
  size_t bytes_ = 0;
  Blocks blocks_;
};

/// Runs the stream and keeps its rows, in order.
Blocks materialize(QueryContext& context, Stream stream, OperatorStats& stats);

/// The blocks' rows. Each block is let go once it has been read.
Source block_source(QueryContext& context, OperatorStats& stats, Blocks blocks);
}  // namespace skiff
