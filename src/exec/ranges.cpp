#include "exec/ranges.h"

#include <algorithm>
#include <numeric>
#include <ranges>

#include "functions/aggregate/accumulator.h"
#include "types/collation.h"
#include "vector/rearrange.h"
#include "vector/search.h"

namespace skiff {
namespace {
bool is_plain_text(const Vector& key) { return key.physical == Physical::kString && !is_collated(key.type); }

/// What all the strings of a flat vector begin with.
std::string shared_start(const Vector& flat) {
  std::optional<std::string_view> shared;
  for_each_present(flat, [&](RowIndex row) {
    const std::string_view text = flat.data<StringView>()[row].view();
    const std::string_view so_far = shared.value_or(text);
    shared = {so_far.begin(), std::ranges::mismatch(so_far, text).in1};
  });
  return std::string(shared.value_or(""));
}

/// The `sort_prefixes` of what follows `shared` in each row. A string that begins otherwise gets an extreme.
std::vector<uint64_t> prefixes_after(std::string_view shared, const Vector& key, SortOrder order) {
  if (shared.empty()) return sort_prefixes(key, order);
  const VectorPtr flat = flatten(std::make_shared<Vector>(key));
  const std::span texts(flat->data<StringView>(), flat->size);
  const MutableVectorPtr rests = make_flat(flat->type, flat->size);
  rests->validity = flat->validity;
  std::ranges::transform(texts, rests->data<StringView>(), [&](const StringView& text) {
    const auto skipped = static_cast<uint32_t>(std::min<size_t>(shared.size(), text.size()));
    return StringView::padded(text.data() + skipped, text.size() - skipped);
  });
  std::vector<uint64_t> prefixes = sort_prefixes(*rests, order);
  for_each_present(*flat, [&](RowIndex row) {
    if (const int sign = texts[row].view().substr(0, shared.size()).compare(shared); sign != 0)
      prefixes[row] = (sign < 0) == order.ascending ? 0 : ~uint64_t{0};
  });
  return prefixes;
}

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
    if (const Vector& first = *keys_.columns[order_.positions()[0]]; is_plain_text(first))
      shared_ = shared_start(first);
    prefixes_ = prefixes_of(keys_);
    repeats_.resize(count + 1);
    for (RowIndex i = 1; i < count; ++i) repeats_[i] = order_.compare(keys_, i - 1, keys_, i) == 0;
  }

  /// Whether `assign`, when it isolates, gives the range just one key.
  bool has_one_key(size_t range) const { return repeats_[range] != 0; }

  void assign(const Batch& batch, bool isolates, RowIndex* range_of) const {
    const Prefixes prefixes = prefixes_of(batch);
    count_before(prefixes_[0], prefixes[0], std::less(), range_of);
    const auto count = static_cast<RowIndex>(prefixes_[0].size());
    for (RowIndex row = 0; row < batch.rows; ++row) {
      RowIndex& range = range_of[row];
      if (range == count || prefixes_[0][range] != prefixes[0][row]) continue;
      const auto sign_at = [&](RowIndex cut) {
        for (size_t key = 0; key < prefixes.size(); ++key) {
          if (prefixes_[key][cut] != prefixes[key][row])
            return prefixes_[key][cut] < prefixes[key][row] ? -1 : 1;
          if (!is_whole_value(key, prefixes[key][row])) return order_.compare(keys_, cut, batch, row);
        }
        return prefixes.size() == order_.orders().size() ? 0 : order_.compare(keys_, cut, batch, row);
      };
      // Most often the tie is with one key that many rows have.
      int sign = sign_at(range);
      if (sign < 0) {
        const auto tied = std::views::iota(
            range + 1, static_cast<RowIndex>(std::ranges::upper_bound(prefixes_[0], prefixes[0][row]) -
                                             prefixes_[0].begin()));
        range += 1 + static_cast<RowIndex>(
                         std::ranges::partition_point(tied, [&](RowIndex cut) { return sign_at(cut) < 0; }) -
                         tied.begin());
        if (range < count && has_one_key(range + 1)) sign = sign_at(range);
      }
      if (isolates && sign == 0 && has_one_key(range + 1)) ++range;
    }
  }

 private:
  using Prefixes = std::vector<std::vector<uint64_t>>;

  /// Those of the first keys, each of which is of use only where the splitters tie on those before it.
  Prefixes prefixes_of(const Batch& batch) const {
    constexpr size_t kMostKeys = 3;
    const auto key = [&](size_t index) -> const Vector& { return *batch.columns[order_.positions()[index]]; };
    Prefixes prefixes{prefixes_after(shared_, key(0), order_.orders()[0])};
    const bool ties = std::ranges::adjacent_find(prefixes_.empty() ? prefixes[0] : prefixes_[0]) !=
                      (prefixes_.empty() ? prefixes[0] : prefixes_[0]).end();
    for (size_t i = 1; ties && i < std::min(order_.orders().size(), kMostKeys); ++i)
      prefixes.push_back(sort_prefixes(key(i), order_.orders()[i]));
    return prefixes;
  }

  /// Whether two values with this prefix are equal. A null's is the least or the greatest.
  bool is_whole_value(size_t key, uint64_t prefix) const {
    const Vector& values = *keys_.columns[order_.positions()[key]];
    const uint64_t word = order_.orders()[key].ascending ? prefix : ~prefix;
    if (word == 0 || word == ~uint64_t{0}) return false;
    return is_plain_text(values) ? (word & 0xff) < 8 : values.physical < Physical::kString;
  }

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
  Batch keys_;          ///< Where the order has them; other columns are null.
  std::string shared_;  ///< How the first key begins in all of them.
  Prefixes prefixes_;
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
