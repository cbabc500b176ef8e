#include "exec/materialize.h"

#include <map>

namespace skiff {
namespace {
struct BlocksByMorsel {
  std::mutex mutex;
  std::map<size_t, Blocks> blocks;
};

class BlockSink final : public Sink {
 public:
  BlockSink(QueryContext& context, OperatorStats& stats, BlocksByMorsel& result)
      : maker_(context, stats), result_(result) {}

  void consume(Batch batch, size_t /*morsel*/) override { maker_.add(batch); }
  void end_morsel(size_t morsel) override {
    Blocks blocks = maker_.take();
    const std::scoped_lock lock(result_.mutex);
    result_.blocks[morsel].swap(blocks);
  }

 private:
  BlockMaker maker_;
  BlocksByMorsel& result_;
};
}  // namespace

void BlockMaker::add(const Batch& batch) {
  // A few selected rows keep alive all that they were selected from.
  constexpr size_t kMostSmallBatches = 16;
  const size_t most_bytes = context_.batch_bytes();
  for_each_slice(batch, most_bytes, [&](Batch slice, size_t bytes) {
    if (!small_.empty() && (small_[0].partition != slice.partition || small_bytes_ + bytes > most_bytes))
      flush();
    small_rows_ += slice.rows;
    small_bytes_ += bytes;
    bytes_ += bytes;
    small_.push_back(std::move(slice));
    if (small_rows_ >= context_.options().batch_rows / 2 || small_.size() == kMostSmallBatches) flush();
  });
}

Blocks BlockMaker::take() {
  flush();
  bytes_ = 0;
  return std::exchange(blocks_, {});
}

void BlockMaker::flush() {
  if (small_.empty()) return;
  blocks_.push_back(make_block(context_, stats_, small_.size() == 1 ? small_[0] : concatenate(small_)));
  small_.clear();
  small_rows_ = small_bytes_ = 0;
}

Blocks materialize(QueryContext& context, Stream stream, OperatorStats& stats) {
  BlocksByMorsel result;
  run_stream(context, std::move(stream), stats,
             [&] { return std::make_unique<BlockSink>(context, stats, result); });
  Blocks blocks;
  for (const auto& [morsel, own] : result.blocks) blocks.insert(blocks.end(), own.begin(), own.end());
  return blocks;
}

Source block_source(QueryContext& context, OperatorStats& stats, Blocks blocks) {
  const size_t count = blocks.size();
  const auto rows = static_cast<double>(total_rows(blocks));
  return computed_source(context, stats, count, rows,
                         [left = std::make_shared<Blocks>(std::move(blocks))](size_t morsel, Reservation&) {
                           return std::exchange((*left)[morsel], nullptr)->load();
                         });
}
}  // namespace skiff
