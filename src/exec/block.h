#pragma once
#include <optional>
#include <span>

#include "exec/query_context.h"
#include "memory/memory_manager.h"

namespace skiff {
/// A batch that an operator keeps: charged to its pool, and moved to disk when memory runs short. This is the
/// one place where state spills. Safe to use from many threads.
class Block final : public Spillable {
 public:
  Block(const Batch& batch, MemoryPoolPtr pool, std::shared_ptr<SpillFile> file);

  RowIndex rows() const { return rows_; }
  int32_t partition() const { return partition_; }
  size_t bytes() const { return bytes_; }
  /// The rows, from memory or disk. The caller accounts for holding on to them.
  Batch load() const;
  void spill() override;

 private:
  RowIndex rows_;
  int32_t partition_;
  size_t bytes_ = 0;
  std::shared_ptr<SpillFile> file_;
  mutable std::mutex mutex_;
  Reservation memory_;
  std::vector<VectorPtr> columns_;
  struct OnDisk {
    std::vector<Type> types;
    size_t offset;
    size_t size;
  };
  std::optional<OnDisk> on_disk_;
};
using BlockPtr = std::shared_ptr<const Block>;
using Blocks = std::vector<BlockPtr>;

/// A compact copy of the batch.
BlockPtr make_block(const QueryContext& context, const OperatorStats& stats, const Batch& batch);
size_t total_rows(const Blocks& blocks);
size_t total_bytes(const Blocks& blocks);

/// One batch of flat columns from some that have the same columns and are of the first one's partition.
Batch concatenate(std::span<const Batch> batches);
/// The blocks, of which there are some, as one batch that `memory` is charged for.
Batch load_together(const Blocks& blocks, Reservation& memory);
}  // namespace skiff
