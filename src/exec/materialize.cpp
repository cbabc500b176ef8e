#include "exec/materialize.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "vector/compare.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kBucketRows = size_t{1} << 16;
constexpr size_t kBucketBytes = size_t{8} << 20;
constexpr size_t kMaxBuckets = 256;

struct BlocksByMorsel {
  std::mutex mutex;
  std::map<size_t, Blocks> blocks;
};

/// Joins small batches, so that a selective input does not make many tiny blocks.
class BlockSink final : public Sink {
 public:
  BlockSink(QueryContext& context, OperatorStats& stats, BlocksByMorsel& result)
      : context_(context), stats_(stats), result_(result) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    if (!small_.empty() && small_[0].partition != batch.partition) flush();
    small_rows_ += batch.rows;
    small_.push_back(std::move(batch));
    if (small_rows_ >= context_.options().batch_rows / 2) flush();
  }
  void end_morsel(size_t morsel) override {
    flush();
    const std::scoped_lock lock(result_.mutex);
    result_.blocks[morsel].swap(blocks_);
  }

 private:
  void flush() {
    if (small_.empty()) return;
    blocks_.push_back(make_block(context_, stats_, small_.size() == 1 ? small_[0] : concatenate(small_)));
    small_.clear();
    small_rows_ = 0;
  }

  QueryContext& context_;
  OperatorStats& stats_;
  BlocksByMorsel& result_;
  std::vector<Batch> small_;
  size_t small_rows_ = 0;
  Blocks blocks_;
};
}  // namespace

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

std::vector<Batch> scatter(const Batch& batch, const RowIndex* bucket_of_row, size_t buckets) {
  std::vector<RowIndex> next(buckets);
  for (RowIndex row = 0; row < batch.rows; ++row) ++next[bucket_of_row[row]];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), RowIndex{0});
  const Buffer order = Buffer::of<RowIndex>(batch.rows);
  RowIndex* __restrict rows = order.as<RowIndex>();
  for (RowIndex row = 0, count = batch.rows; row < count; ++row) rows[next[bucket_of_row[row]]++] = row;

  std::vector<Batch> parts(buckets);
  for (RowIndex bucket = 0, begin = 0; bucket < buckets; begin = next[bucket++]) {
    const RowIndex size = next[bucket] - begin;
    if (size > 0)
      parts[bucket] =
          select_rows(batch, {size, order.slice(begin * sizeof(RowIndex), size * sizeof(RowIndex))});
  }
  return parts;
}

std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Blocks blocks, size_t buckets,
                               AssignBuckets assign) {
  std::vector<Blocks> result(buckets);
  if (buckets == 1) {
    result[0] = std::move(blocks);
    return result;
  }
  struct Share {
    size_t first_row;
    size_t bytes = 0;
    Blocks input{};
    std::vector<std::pair<size_t, BlockPtr>> output{};
  };
  std::vector<Share> shares;
  size_t rows = 0;
  for (BlockPtr& block : blocks) {
    if (shares.empty() || rows - shares.back().first_row >= kBucketRows ||
        shares.back().bytes >= kBucketBytes)
      shares.push_back({rows});
    rows += block->rows();
    shares.back().bytes += block->bytes();
    shares.back().input.push_back(std::move(block));
  }
  context.parallel_for(shares.size(), stats, [&](size_t index) {
    Share& share = shares[index];
    Reservation memory(stats.pool);
    const Batch batch = load_together(std::exchange(share.input, {}), memory);
    std::vector<RowIndex> bucket_of_row(batch.rows);
    assign(batch, share.first_row, bucket_of_row.data());
    const std::vector<Batch> parts = scatter(batch, bucket_of_row.data(), buckets);
    for (size_t bucket = 0; bucket < buckets; ++bucket) {
      if (parts[bucket].rows > 0)
        share.output.emplace_back(bucket, make_block(context, stats, parts[bucket]));
    }
  });
  for (Share& share : shares) {
    for (auto& [bucket, block] : share.output) result[bucket].push_back(std::move(block));
  }
  return result;
}

std::vector<Blocks> distribute_by_hash(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                       size_t buckets, size_t first_key, size_t keys) {
  return distribute(
      context, stats, std::move(blocks), buckets, [&](const Batch& batch, size_t, RowIndex* bucket_of) {
        std::vector<uint64_t> hashes(batch.rows);
        for (const VectorPtr& key : std::span(batch.columns).subspan(first_key, keys))
          hash_rows(*key, hashes.data(), false);
        std::ranges::transform(hashes, bucket_of,
                               [buckets](uint64_t hash) { return ((hash >> 32) * buckets) >> 32; });
      });
}

size_t bucket_count(const Blocks& blocks) {
  return std::clamp<size_t>(
      std::max(total_rows(blocks) * 2 / kBucketRows, total_bytes(blocks) / kBucketBytes), 1, kMaxBuckets);
}

Source bucket_source(QueryContext& context, OperatorStats& stats, std::vector<Blocks> buckets,
                     std::function<Batch(const Batch&)> compute) {
  std::erase_if(buckets, [](const Blocks& bucket) { return bucket.empty(); });
  const size_t count = buckets.size();
  double rows = 0;
  for (const Blocks& bucket : buckets) rows += static_cast<double>(total_rows(bucket));
  const auto left = std::make_shared<std::vector<Blocks>>(std::move(buckets));
  return computed_source(context, stats, count, rows,
                         [left, compute = std::move(compute)](size_t morsel, Reservation& memory) {
                           return compute(load_together(std::exchange((*left)[morsel], {}), memory));
                         });
}
}  // namespace skiff
