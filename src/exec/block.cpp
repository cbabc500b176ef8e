#include "exec/block.h"

#include <algorithm>

#include "vector/rearrange.h"
#include "vector/serialize.h"

namespace skiff {
namespace {
constexpr size_t kVectorOverhead = 256;

/// Blocks come by the hundred thousand, and those that spill one after another mostly share one list.
std::shared_ptr<const std::vector<Type>> shared_types(const std::vector<VectorPtr>& columns) {
  thread_local std::weak_ptr<const std::vector<Type>> latest;
  std::vector<Type> types;
  for (const VectorPtr& column : columns) types.push_back(column->type);
  auto shared = latest.lock();
  if (!shared || *shared != types)
    latest = shared = std::make_shared<const std::vector<Type>>(std::move(types));
  return shared;
}
}  // namespace

WantedColumns only_columns(std::span<const size_t> positions) {
  WantedColumns wanted(positions.empty() ? 1 : std::ranges::max(positions) + 1);
  for (const size_t position : positions) wanted[position] = true;
  return wanted;
}

Block::Block(const Batch& batch, MemoryPoolPtr pool, std::shared_ptr<SpillFiles> files)
    : rows_(batch.rows),
      partition_(batch.partition),
      files_(std::move(files)),
      memory_(std::move(pool), Hold::kSpillable) {
  columns_.reserve(batch.columns.size());
  for (const VectorPtr& column : batch.columns) bytes_ += byte_size(*columns_.emplace_back(compact(column)));
  memory_.resize(bytes_ + (columns_.size() * kVectorOverhead));
}

Batch Block::load(const WantedColumns& wanted) const {
  {
    const AllocationWatch unwatched(nullptr);  // Making room could come to this block.
    const std::scoped_lock lock(mutex_);
    if (!spilled_.file) {
      Batch batch{columns_, rows_, partition_};
      for (size_t column = 0; !wanted.empty() && column < columns_.size(); ++column) {
        if (column >= wanted.size() || !wanted[column]) batch.columns[column] = nullptr;
      }
      return batch;
    }
  }
  return {deserialize(*spilled_types_, spilled_.read(), wanted), rows_, partition_};
}

void Block::spill() {
  const std::scoped_lock lock(mutex_);
  if (columns_.empty()) return;
  spilled_types_ = shared_types(columns_);
  spilled_ = files_->write(serialize(columns_));
  columns_ = std::vector<VectorPtr>();
  memory_.resize(0);
  memory_.pool().spilled += static_cast<int64_t>(spilled_.size);
}

BlockPtr make_block(const QueryContext& context, const OperatorStats& stats, const Batch& batch) {
  auto block = std::make_shared<Block>(batch, stats.pool, context.spill_files());
  if (context.options().force_spill) {
    block->spill();
  } else {
    stats.pool->manager.offer(block);
  }
  return block;
}

size_t total_rows(const Blocks& blocks) {
  size_t rows = 0;
  for (const BlockPtr& block : blocks) rows += block->rows();
  return rows;
}

size_t total_bytes(const Blocks& blocks) {
  size_t bytes = 0;
  for (const BlockPtr& block : blocks) bytes += block->bytes();
  return bytes;
}

size_t working_bytes(const Blocks& blocks) {
  constexpr size_t kIndexBytesPerRow = 40;
  return (total_bytes(blocks) / 2 * 3) + (total_rows(blocks) * kIndexBytesPerRow);
}

std::vector<Blocks> cut_into_runs(Blocks blocks, size_t rows, size_t bytes) {
  std::vector<Blocks> runs;
  size_t run_rows = rows;
  size_t run_bytes = 0;
  for (BlockPtr& block : blocks) {
    if (run_rows >= rows || run_bytes >= bytes) {
      runs.emplace_back();
      run_rows = run_bytes = 0;
    }
    run_rows += block->rows();
    run_bytes += block->bytes();
    runs.back().push_back(std::move(block));
  }
  return runs;
}

void for_each_slice(const Batch& batch, size_t bytes, FunctionRef<void(Batch, size_t)> use) {
  const size_t own = byte_size(batch);
  if (own <= bytes || batch.rows == 1) return use(batch, own);
  const RowIndex half = batch.rows / 2;
  for_each_slice(slice_rows(batch, 0, half), bytes, use);
  for_each_slice(slice_rows(batch, half, batch.rows - half), bytes, use);
}

Batch concatenate(std::span<const Batch> batches) {
  Batch whole{{}, 0, batches[0].partition};
  for (const Batch& batch : batches) whole.rows += batch.rows;
  for (size_t column = 0; column < batches[0].columns.size(); ++column) {
    std::vector<VectorPtr> parts;
    for (const Batch& batch : batches) parts.push_back(batch.columns[column]);
    whole.columns.push_back(parts[0] ? concatenate(parts[0]->type, parts) : nullptr);
  }
  return whole;
}

Batch load_together(Blocks blocks, Reservation& memory) {
  memory.resize(working_bytes(blocks));
  std::vector<Batch> batches;
  for (BlockPtr& block : blocks) batches.push_back(std::exchange(block, nullptr)->load());
  return concatenate(batches);
}
}  // namespace skiff
