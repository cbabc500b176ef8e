#pragma once
#include <optional>
#include <span>

#include "exec/query_context.h"
#include "memory/spill_file.h"

namespace skiff {
/// For each column, whether it is to be read; those past the end are not. Empty for all.
using WantedColumns = std::vector<bool>;
WantedColumns only_columns(std::span<const size_t> positions);

/// A batch that an operator keeps: charged to its pool, and moved to disk when memory runs short. This is the
/// one place where state spills. Safe to use from many threads.
class Block final : public Spillable {
 public:
  Block(const Batch& batch, MemoryPoolPtr pool, std::shared_ptr<SpillFiles> files);

  RowIndex rows() const { return rows_; }
  int32_t partition() const { return partition_; }
  size_t bytes() const { return bytes_; }
  /// The rows, from memory or disk; a column that is not wanted is null. The caller accounts for holding
  /// them.
  Batch load(const WantedColumns& wanted = {}) const;
  void spill() override;

 private:
  RowIndex rows_;
  int32_t partition_;
  size_t bytes_ = 0;
  std::shared_ptr<SpillFiles> files_;
  mutable std::mutex mutex_;
  Reservation memory_;
  std::vector<VectorPtr> columns_;
  std::shared_ptr<const std::vector<Type>> spilled_types_;
  SpilledBytes spilled_;
};
using BlockPtr = std::shared_ptr<const Block>;
using Blocks = std::vector<BlockPtr>;

/// A compact copy of the batch.
BlockPtr make_block(const QueryContext& context, const OperatorStats& stats, const Batch& batch);
size_t total_rows(const Blocks& blocks);
size_t total_bytes(const Blocks& blocks);
/// About the memory that it takes to sort or hash the blocks' rows together.
size_t working_bytes(const Blocks& blocks);
/// Cuts the blocks, in order, into runs that end once they have so many rows or bytes.
std::vector<Blocks> cut_into_runs(Blocks blocks, size_t rows, size_t bytes);

/// Calls `use` on slices of the batch, in order, that have at most `bytes` or else one row.
void for_each_slice(const Batch& batch, size_t bytes, FunctionRef<void(Batch slice, size_t bytes)> use);
/// One batch of flat columns from some that have the same columns and are of the first one's partition.
Batch concatenate(std::span<const Batch> batches);
/// The blocks, of which there are some, as one batch that `memory` is charged for.
Batch load_together(Blocks blocks, Reservation& memory);
}  // namespace skiff
