#include "exec/ranges.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "vector/rearrange.h"
#include "vector/search.h"

namespace skiff {
namespace {
/// Keys, in order, that cut some rows evenly. A key that is there twice has a range to itself, between the
/// two.
class Splitters {
 public:
  Splitters(QueryContext& context, OperatorStats& stats, const Blocks& blocks, size_t count, RowOrder order)
      : order_(std::move(order)) {
    std::vector<size_t> first_columns(order_.positions().size());
    std::iota(first_columns.begin(), first_columns.end(), 0);
    const RowOrder own(first_columns, {std::from_range, order_.orders()});
    const Batch all = own.sorted(sample(context, stats, blocks, count + 1));
    std::vector<RowIndex> cuts(count);
    for (size_t i = 0; i < count; ++i)
      cuts[i] = static_cast<RowIndex>((((i + 1) * all.rows) - 1) / (count + 1));
    keys_.columns.resize(std::ranges::max(order_.positions()) + 1);
    for (const size_t i : first_columns) keys_.columns[order_.positions()[i]] = take(*all.columns[i], cuts);
    prefixes_ = order_.prefixes(keys_);
    repeats_.resize(count + 1);
    for (RowIndex i = 1; i < count; ++i) repeats_[i] = order_.compare(keys_, i - 1, keys_, i) == 0;
    prefixes_.push_back(~uint64_t{0});
  }

  /// Whether `assign`, when it isolates, gives the range just one key.
  bool has_one_key(size_t range) const { return repeats_[range] != 0; }

  void assign(const Batch& batch, bool isolates, RowIndex* range_of) const {
    const std::vector<uint64_t> prefixes = order_.prefixes(batch);
    const uint64_t* cuts = prefixes_.data();
    count_before(prefixes_, prefixes, std::less(), range_of);
    const auto count = static_cast<RowIndex>(repeats_.size() - 1);
    for (RowIndex row = 0; row < batch.rows; ++row) {
      if (cuts[range_of[row]] != prefixes[row]) continue;
      const auto sign_at = [&](RowIndex cut) { return order_.compare(keys_, cut, batch, row); };
      const auto tied =
          static_cast<RowIndex>(std::upper_bound(cuts + range_of[row], cuts + count, prefixes[row]) - cuts);
      if (tied == range_of[row]) continue;
      // Most often the tie is with one key that many rows have.
      const int first_sign = sign_at(range_of[row]);
      RowIndex range = range_of[row];
      if (first_sign < 0) {
        const auto rest = std::views::iota(range + 1, tied);
        range += 1 + static_cast<RowIndex>(
                         std::ranges::partition_point(rest, [&](RowIndex cut) { return sign_at(cut) < 0; }) -
                         rest.begin());
      }
      if (isolates && range < count && has_one_key(range + 1) &&
          (first_sign < 0 ? sign_at(range) : first_sign) == 0)
        ++range;
      range_of[row] = range;
    }
  }

 private:
  /// The keys of evenly spaced rows. Where blocks are many, rows come in clumps so that few are read.
  Batch sample(QueryContext& context, OperatorStats& stats, const Blocks& blocks, size_t ranges) const {
    constexpr size_t kRowsPerRange = 64;
    constexpr size_t kClumpsPerRange = 4;
    constexpr size_t kFewBlocks = 256;
    const size_t rows = total_rows(blocks);
    const size_t affordable = context.task_bytes() / 2 / ((total_bytes(blocks) / rows) + 1);
    const size_t wanted = std::clamp<size_t>(affordable, 1, ranges * kRowsPerRange);
    const size_t clumps = std::min(
        wanted, blocks.size() <= kFewBlocks ? wanted : std::max(ranges * kClumpsPerRange, kFewBlocks));
    const size_t stride = std::max<size_t>(rows / clumps, 1);
    std::vector<std::pair<const Block*, size_t>> draws;
    size_t next = stride / 2;
    for (const BlockPtr& block : blocks) {
      size_t hits = 0;
      for (; next < block->rows(); next += stride) ++hits;
      next -= block->rows();
      if (hits > 0) draws.emplace_back(block.get(), hits * (wanted / clumps));
    }
    std::vector<Batch> samples(draws.size());
    const auto draw = [&](size_t index) {
      const auto [block, count] = draws[index];
      std::vector<RowIndex> chosen(count);
      for (size_t i = 0; i < count; ++i)
        chosen[i] = static_cast<RowIndex>(((2 * i) + 1) * block->rows() / (2 * count));
      samples[index].rows = static_cast<RowIndex>(count);
      for (const VectorPtr& key : order_.keys_of(block->load(only_columns(order_.positions()))))
        samples[index].columns.push_back(compact(take(*key, chosen)));
    };
    const size_t jobs = (draws.size() + kRowsPerRange - 1) / kRowsPerRange;
    context.parallel_for(jobs, stats, [&](size_t job) {
      for (size_t index = job; index < draws.size(); index += jobs) draw(index);
    });
    return concatenate(samples);
  }

  RowOrder order_;
  Batch keys_;                      ///< Where the order has them; other columns are null.
  std::vector<uint64_t> prefixes_;  ///< And one that no row's is above.
  std::vector<uint8_t> repeats_;
};
}  // namespace

std::vector<Blocks> distribute_by_range(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                        size_t buckets, const RowOrder& order) {
  if (buckets == 1 || blocks.empty() || order.orders().empty()) return {std::move(blocks)};
  const Splitters splitters(context, stats, blocks, buckets - 1, order);
  return distribute(
      context, stats, std::move(blocks), buckets,
      [&](const Batch& batch, size_t, RowIndex* range_of) { splitters.assign(batch, false, range_of); });
}

struct RangeCutter::State {
  QueryContext& context;
  OperatorStats& stats;
  RowOrder order;
  BucketLimit limit;
  Work work;
};

RangeCutter::RangeCutter(QueryContext& context, OperatorStats& stats, RowOrder order, BucketLimit limit,
                         Work work)
    : state_(std::make_shared<State>(context, stats, std::move(order), limit, std::move(work))) {}

void RangeCutter::add(Blocks blocks, BucketStream& out) const {
  // Three splitters either differ, and so part some rows, or single out a key.
  constexpr size_t kFewestRanges = 4;
  const auto& [context, stats, order, limit, work] = *state_;
  if (order.orders().empty() && !limit.allows(blocks))
    return out.add_later(std::move(blocks), work.on_one_key);
  const auto on_small = [state = state_](const Batch& range) { return state->work.on_small(range); };
  size_t count = bucket_count(context, blocks);
  if (limit.allows(blocks) && (count == 1 || order.orders().empty()))
    return out.add(std::move(blocks), on_small);

  count = std::max(count, kFewestRanges);
  const Splitters splitters(context, stats, blocks, count - 1, order);
  std::vector<Blocks> ranges = distribute(
      context, stats, std::move(blocks), count,
      [&](const Batch& batch, size_t, RowIndex* range_of) { splitters.assign(batch, true, range_of); });
  for (size_t i = 0; i < count; ++i) {
    if (limit.allows(ranges[i])) {
      out.add(std::move(ranges[i]), on_small);
    } else {
      out.add_later(std::move(ranges[i]), splitters.has_one_key(i)
                                              ? work.on_one_key
                                              : std::bind_front(&RangeCutter::stream_of, *this));
    }
  }
}

Stream RangeCutter::stream_of(Blocks blocks) const {
  BucketStream out(state_->context, state_->stats);
  add(std::move(blocks), out);
  return out.finish();
}

Stream sorted_stream(QueryContext& context, OperatorStats& stats, std::vector<Blocks> partitions,
                     const RowOrder& order) {
  size_t bytes = 0;
  for (const Blocks& partition : partitions) bytes += working_bytes(partition);
  const RangeCutter cutter(context, stats, order, {context, bytes},
                           {[order](const Batch& range) { return order.sorted(range); },
                            [&context, &stats](Blocks ties) {
                              return Stream(block_source(context, stats, std::move(ties)), stats);
                            }});
  BucketStream out(context, stats);
  for (Blocks& partition : partitions) cutter.add(std::move(partition), out);
  return out.finish();
}
}  // namespace skiff
