#include "exec/buckets.h"

#include <algorithm>
#include <numeric>

#include "vector/compare.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kMebibyte = size_t{1} << 20;

using PlacedBlocks = std::vector<std::pair<size_t, BlockPtr>>;

/// Rows are scattered a share at a time. Small shares stay in the cache, and large ones make fewer blocks.
size_t share_bytes(const QueryContext& context, size_t all_bytes) {
  return std::min(std::clamp(all_bytes / 128, 2 * kMebibyte, 32 * kMebibyte), context.task_bytes() / 3);
}

void scatter_share(const QueryContext& context, const OperatorStats& stats, Blocks share, size_t first_row,
                   size_t buckets, const AssignBuckets& assign, PlacedBlocks& out) {
  Reservation memory(stats.pool);
  const Batch batch = load_together(std::move(share), memory);
  const Buffer bucket_of_row = Buffer::of<RowIndex>(batch.rows);
  assign(batch, first_row, bucket_of_row.as<RowIndex>());
  const std::vector<Batch> parts = scatter(batch, bucket_of_row.as<RowIndex>(), buckets);
  for (size_t bucket = 0; bucket < buckets; ++bucket) {
    if (parts[bucket].rows > 0) out.emplace_back(bucket, make_block(context, stats, parts[bucket]));
  }
}

std::vector<Blocks> by_bucket(std::deque<PlacedBlocks> lists, size_t buckets) {
  std::vector<Blocks> result(buckets);
  for (; !lists.empty(); lists.pop_front()) {
    for (auto& [bucket, block] : lists.front()) result[bucket].push_back(std::move(block));
  }
  return result;
}

class ScatterSink final : public Sink {
 public:
  ScatterSink(const QueryContext& context, const OperatorStats& stats, std::function<void(Blocks)> scatter)
      : context_(context), maker_(context, stats), scatter_(std::move(scatter)) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    batch.partition = 0;
    maker_.add(batch);
    if (maker_.bytes() >= share_bytes(context_, bytes_ * context_.threads() * 4)) finish();
  }
  void finish() override {
    bytes_ += maker_.bytes();
    if (Blocks share = maker_.take(); !share.empty()) scatter_(std::move(share));
  }

 private:
  const QueryContext& context_;
  BlockMaker maker_;
  std::function<void(Blocks)> scatter_;
  size_t bytes_ = 0;
};
}  // namespace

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

AssignBuckets by_hash(std::vector<size_t> keys, size_t buckets, int level) {
  return [keys = std::move(keys), buckets, level](const Batch& batch, size_t, RowIndex* bucket_of) {
    std::vector<uint64_t> hashes(batch.rows);
    for (const size_t key : keys) hash_rows(*batch.columns[key], hashes.data(), false);
    // Hashed again, so that a bucket's rows still differ in the bits that a table or the next level uses.
    const uint64_t salt = hash_integer(static_cast<uint64_t>(level));
    std::ranges::transform(hashes, bucket_of, [=](uint64_t hash) {
      return ((hash_integer(hash ^ salt) >> 32) * buckets) >> 32;
    });
  };
}

std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Blocks blocks, size_t buckets,
                               const AssignBuckets& assign) {
  constexpr size_t kMostShareRows = size_t{1} << 20;
  if (buckets == 1) {
    std::vector<Blocks> one(1);
    one[0] = std::move(blocks);
    return one;
  }
  const size_t bytes = share_bytes(context, total_bytes(blocks));
  std::vector<Blocks> shares = cut_into_runs(std::move(blocks), std::min(bytes / 16, kMostShareRows), bytes);
  std::vector<size_t> first_rows{0};
  for (const Blocks& share : shares) first_rows.push_back(first_rows.back() + total_rows(share));
  std::deque<PlacedBlocks> placed(shares.size());
  context.parallel_for(shares.size(), stats, [&](size_t i) {
    scatter_share(context, stats, std::move(shares[i]), first_rows[i], buckets, assign, placed[i]);
  });
  return by_bucket(std::move(placed), buckets);
}

std::vector<Blocks> distribute(QueryContext& context, OperatorStats& stats, Stream stream, size_t buckets,
                               const AssignBuckets& assign) {
  std::deque<PlacedBlocks> placed;
  run_stream(context, std::move(stream), stats, [&] {
    return std::make_unique<ScatterSink>(context, stats, [&, out = &placed.emplace_back()](Blocks share) {
      scatter_share(context, stats, std::move(share), 0, buckets, assign, *out);
    });
  });
  return by_bucket(std::move(placed), buckets);
}

size_t bucket_count(const QueryContext& context, const Blocks& blocks) {
  constexpr size_t kBucketRows = size_t{1} << 15;
  const size_t bucket_bytes = std::min(16 * kMebibyte, context.task_bytes() / 2);
  return std::clamp<size_t>(std::max(total_rows(blocks) / kBucketRows, working_bytes(blocks) / bucket_bytes),
                            1, kMostBuckets);
}

BucketLimit::BucketLimit(const QueryContext& context, size_t all_working_bytes)
    : bytes_(std::min(std::clamp(all_working_bytes / context.threads() / 4, 32 * kMebibyte, 128 * kMebibyte),
                      context.task_bytes())),
      rows_(context.options().force_spill ? size_t{context.options().batch_rows} * 2 : SIZE_MAX) {}

bool BucketLimit::allows(const Blocks& bucket) const {
  const size_t rows = total_rows(bucket);
  return rows <= 1 || (rows <= rows_ && working_bytes(bucket) <= bytes_);
}

void BucketStream::add(size_t rows, Compute compute) {
  rows_ += rows;
  morsels_.push_back(std::move(compute));
}

void BucketStream::add(Blocks blocks, std::function<Batch(const Batch&)> compute) {
  if (const size_t rows = total_rows(blocks); rows > 0) {
    add(rows, [blocks = std::move(blocks), compute = std::move(compute)](Reservation& memory) mutable {
      return compute(load_together(std::move(blocks), memory));
    });
  }
}

void BucketStream::add_later(Blocks blocks, std::function<Stream(Blocks)> plan) {
  if (!morsels_.empty()) end_pipeline();
  const auto rows = static_cast<double>(total_rows(blocks));
  pipelines_.push_back(later_pipeline(
      stats_, rows,
      [blocks = std::move(blocks), plan = std::move(plan)] mutable { return plan(std::move(blocks)); }));
}

Stream BucketStream::finish() {
  if (!morsels_.empty() || pipelines_.empty()) end_pipeline();
  return Stream(std::move(pipelines_));
}

void BucketStream::end_pipeline() {
  const auto left = std::make_shared<std::vector<Compute>>(std::exchange(morsels_, {}));
  const auto compute = [left](size_t morsel, Reservation& memory) {
    return std::exchange((*left)[morsel], nullptr)(memory);
  };
  pipelines_.push_back(
      {computed_source(context_, stats_, left->size(), static_cast<double>(std::exchange(rows_, 0)), compute),
       &stats_});
}
}  // namespace skiff
