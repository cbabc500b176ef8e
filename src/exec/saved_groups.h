#pragma once
#include "exec/block.h"
#include "vector/simd.h"

namespace skiff {
/// The keys and states that an aggregation's tasks have given up, arranged so that parts can be merged apart.
/// Where the input is clustered by its first key, the parts are ranges of that key and no row has to move;
/// else they are hash partitions. Within a part, batches keep the order in which they were added.
class SavedGroups {
 public:
  struct Part {
    Blocks blocks;
    std::optional<simd::Bounds> range{};  ///< If set, only the blocks' rows with a first key in it.

    /// The rows of one of the blocks.
    Batch rows_of(const Block& block) const;
  };

  SavedGroups(QueryContext& context, OperatorStats& stats, size_t key_count)
      : context_(context), stats_(stats), key_count_(key_count) {}

  /// From any thread. The batch's first columns are the keys; `hashes` has their `hash_rows`, or is empty.
  void add(const Batch& saved, std::span<const uint64_t> hashes);
  /// After the last `add`, on the driver thread. Each group lies in one part.
  std::vector<Part> take();

 private:
  struct Entry {
    size_t sequence;
    BlockPtr block;
    std::optional<simd::Bounds> range{};
  };

  void add_slice(const Batch& saved, std::span<const uint64_t> hashes);
  void add_hashed(size_t sequence, const Batch& saved, std::span<const uint64_t> hashes);
  /// Nothing if the ranges overlap too much.
  std::vector<Part> parts_by_range() const;

  QueryContext& context_;
  OperatorStats& stats_;
  size_t key_count_;
  std::atomic<size_t> next_sequence_{0};
  std::mutex mutex_;
  std::vector<Entry> whole_;
  std::vector<std::vector<Entry>> hashed_;
};

/// The least and greatest of a flat vector of integers that ascend and are not null; else nothing.
std::optional<simd::Bounds> ascending_range(const Vector& keys);
}  // namespace skiff
