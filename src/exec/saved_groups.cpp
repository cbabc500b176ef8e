#include "exec/saved_groups.h"

#include <algorithm>

#include "exec/buckets.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/longs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr int kPartitionBits = 6;
constexpr size_t kPartitions = size_t{1} << kPartitionBits;
/// One task merges this many groups sooner than they are partitioned.
constexpr size_t kFewToMerge = 8192;
}  // namespace

std::optional<simd::Bounds> ascending_range(const Vector& keys) {
  if (!keys.is_flat() || keys.size == 0 || keys.validity || !has_long_values(keys)) return std::nullopt;
  return dispatch_integer(keys.physical, [&]<class T>() -> std::optional<simd::Bounds> {
    const std::span values(keys.data<T>(), keys.size);
    if (!std::ranges::is_sorted(values)) return std::nullopt;
    return simd::Bounds{static_cast<int64_t>(values.front()), static_cast<int64_t>(values.back())};
  });
}

Batch SavedGroups::Part::rows_of(const Block& block) const {
  Batch batch = block.load();
  if (!range) return batch;
  const VectorPtr keys = as_longs(batch.columns[0]);
  const std::span values(keys->data<int64_t>(), keys->size);
  const auto begin = std::ranges::lower_bound(values, range->min);
  const auto end = std::ranges::upper_bound(values, range->max);
  return slice_rows(batch, static_cast<RowIndex>(begin - values.begin()), static_cast<RowIndex>(end - begin));
}

void SavedGroups::add(const Batch& saved, std::span<const uint64_t> hashes) {
  // Spilling a block takes memory of its own, as much as the block.
  size_t done = 0;
  for_each_slice(saved, context_.batch_bytes() * 4, [&](const Batch& slice, size_t) {
    add_slice(slice,
              hashes.empty() ? hashes : hashes.subspan(std::exchange(done, done + slice.rows), slice.rows));
  });
}

void SavedGroups::add_slice(const Batch& saved, std::span<const uint64_t> hashes) {
  Entry entry{next_sequence_++, nullptr, key_count_ > 0 ? ascending_range(*saved.columns[0]) : std::nullopt};
  if (!entry.range && saved.rows > kFewToMerge) return add_hashed(entry.sequence, saved, hashes);
  entry.block = make_block(context_, stats_, saved);
  const std::scoped_lock lock(mutex_);
  whole_.push_back(std::move(entry));
}

void SavedGroups::add_hashed(size_t sequence, const Batch& saved, std::span<const uint64_t> hashes) {
  std::vector<uint64_t> computed(hashes.empty() ? saved.rows : 0);
  for (size_t key = 0; hashes.empty() && key < key_count_; ++key)
    hash_rows(*saved.columns[key], computed.data(), key == 0);
  std::vector<RowIndex> partition_of(saved.rows);
  std::ranges::transform(hashes.empty() ? computed : hashes, partition_of.begin(),
                         [](uint64_t hash) { return hash >> (64 - kPartitionBits); });
  Blocks blocks;
  for (const Batch& part : scatter(saved, partition_of.data(), kPartitions))
    blocks.push_back(part.rows > 0 ? make_block(context_, stats_, part) : nullptr);
  const std::scoped_lock lock(mutex_);
  hashed_.resize(kPartitions);
  for (size_t i = 0; i < kPartitions; ++i) {
    if (blocks[i]) hashed_[i].push_back({sequence, std::move(blocks[i])});
  }
}

// Each block's least key starts a part, which then also takes the ends of the blocks before it.
std::vector<SavedGroups::Part> SavedGroups::parts_by_range() const {
  constexpr size_t kMostPartsPerBlock = 4;
  std::vector<int64_t> starts;
  for (const Entry& entry : whole_) {
    if (!entry.range) return {};
    starts.push_back(entry.range->min);
  }
  std::ranges::sort(starts);
  starts.erase(std::ranges::unique(starts).begin(), starts.end());
  if (starts.size() * kMostPartsPerBlock < whole_.size()) return {};
  std::vector<Part> parts(starts.size());
  for (size_t i = 0; i < parts.size(); ++i)
    parts[i].range = {starts[i], i + 1 < starts.size() ? starts[i + 1] - 1 : INT64_MAX};
  size_t pieces = 0;
  for (const Entry& entry : whole_) {
    for (auto start = std::ranges::lower_bound(starts, entry.range->min);
         start != starts.end() && *start <= entry.range->max; ++start) {
      if (++pieces > whole_.size() * kMostPartsPerBlock) return {};
      parts[static_cast<size_t>(start - starts.begin())].blocks.push_back(entry.block);
    }
  }
  return parts;
}

std::vector<SavedGroups::Part> SavedGroups::take() {
  const auto blocks_of = [](std::vector<Entry>& entries) {
    std::ranges::sort(entries, {}, &Entry::sequence);
    Blocks blocks;
    for (const Entry& entry : entries) blocks.push_back(entry.block);
    return blocks;
  };
  if (hashed_.empty()) {
    Blocks all = blocks_of(whole_);
    if (key_count_ == 0 || total_rows(all) <= kFewToMerge * 2) return {{std::move(all)}};
    if (std::vector<Part> parts = parts_by_range(); !parts.empty()) return parts;
  }
  context_.parallel_for(whole_.size(), stats_, [&](size_t i) {
    add_hashed(whole_[i].sequence, std::exchange(whole_[i].block, nullptr)->load(), {});
  });
  std::vector<Part> parts;
  for (std::vector<Entry>& partition : hashed_) parts.push_back({blocks_of(partition)});
  return parts;
}
}  // namespace skiff
