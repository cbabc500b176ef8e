#include "exec/block.h"

#include "memory/spill_file.h"
#include "vector/rearrange.h"
#include "vector/serialize.h"

namespace skiff {
Block::Block(const Batch& batch, MemoryPoolPtr pool, std::shared_ptr<SpillFile> file)
    : rows_(batch.rows), partition_(batch.partition), file_(std::move(file)), memory_(std::move(pool)) {
  for (const VectorPtr& column : batch.columns) bytes_ += byte_size(*columns_.emplace_back(compact(column)));
  memory_.resize(bytes_);
}

Batch Block::load() const {
  const std::scoped_lock lock(mutex_);
  Batch batch{columns_, rows_, partition_};
  if (on_disk_) {
    const Buffer bytes = file_->read(on_disk_->offset, on_disk_->size);
    size_t offset = 0;
    for (const Type& type : on_disk_->types) batch.columns.push_back(deserialize(type, bytes, offset));
  }
  return batch;
}

void Block::spill() {
  const std::scoped_lock lock(mutex_);
  if (columns_.empty()) return;
  std::string bytes;
  std::vector<Type> types;
  for (const VectorPtr& column : columns_) {
    serialize(column, bytes);
    types.push_back(column->type);
  }
  on_disk_ = {std::move(types), file_->append(bytes), bytes.size()};
  columns_.clear();
  memory_.resize(0);
  memory_.pool().spilled += std::ssize(bytes);
}

BlockPtr make_block(const QueryContext& context, const OperatorStats& stats, const Batch& batch) {
  auto block = std::make_shared<Block>(batch, stats.pool, context.spill_file());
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

Batch concatenate(std::span<const Batch> batches) {
  Batch whole{{}, 0, batches[0].partition};
  for (const Batch& batch : batches) whole.rows += batch.rows;
  for (size_t column = 0; column < batches[0].columns.size(); ++column) {
    std::vector<VectorPtr> parts;
    for (const Batch& batch : batches) parts.push_back(batch.columns[column]);
    whole.columns.push_back(concatenate(parts[0]->type, parts));
  }
  return whole;
}

Batch load_together(const Blocks& blocks, Reservation& memory) {
  memory.resize(total_bytes(blocks));
  std::vector<Batch> batches;
  for (const BlockPtr& block : blocks) batches.push_back(block->load());
  return concatenate(batches);
}
}  // namespace skiff
