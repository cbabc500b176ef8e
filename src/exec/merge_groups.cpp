#include "exec/merge_groups.h"

#include <algorithm>
#include <numeric>

#include "exec/ordered_results.h"
#include "exec/ranges.h"
#include "vector/compare.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using Part = SavedGroups::Part;

std::vector<size_t> positions_from(size_t first, size_t count) {
  std::vector<size_t> positions(count);
  std::iota(positions.begin(), positions.end(), first);
  return positions;
}

class GroupMerger : public std::enable_shared_from_this<GroupMerger> {
 public:
  GroupMerger(QueryContext& context, OperatorStats& stats, AggregateLayout layout, BucketLimit limit)
      : context_(context),
        stats_(stats),
        layout_(std::move(layout)),
        keys_(positions_from(0, layout_.key_types.size())),
        limit_(limit) {}

  Stream stream_of(std::vector<Part> parts, int level) {
    BucketStream out(context_, stats_);
    for (Part& part : parts) {
      // A range shares each of its blocks with a few others.
      const bool is_small = part.range
                                ? std::ranges::all_of(part.blocks,
                                                      [&](const BlockPtr& block) {
                                                        return working_bytes({block}) * part.blocks.size() <=
                                                               context_.task_bytes() * 2;
                                                      })
                                : limit_.allows(part.blocks);
      if (is_small) {
        add_merge(std::move(part), out);
        continue;
      }
      out.add_later(std::move(part.blocks),
                    [self = shared_from_this(), range = part.range, level](Blocks blocks) {
                      return self->large_stream({std::move(blocks), range}, level + 1);
                    });
    }
    return out.finish();
  }

 private:
  void add_merge(Part part, BucketStream& out) {
    const size_t rows = total_rows(part.blocks);
    if (rows == 0 && !keys_.empty()) return;
    out.add(rows, [self = shared_from_this(), part = std::move(part)](Reservation& memory) mutable {
      return self->merge(std::move(part), memory);
    });
  }

  Batch merge(Part part, Reservation& memory) const {
    constexpr size_t kArraySlotsPerRow = 8;
    GroupIndex index(layout_, std::min(total_rows(part.blocks) * kArraySlotsPerRow, layout_.array_limit));
    GroupStates states(layout_);
    // Groups that were cut into parts are many, and most are saved just once.
    if (!part.range && !keys_.empty() &&
        keys_.size() + static_cast<size_t>(layout_.key_types[0].physical() > Physical::kInt64) > 1)
      index.table.reserve(total_rows(part.blocks) / 2);
    for (BlockPtr& block : part.blocks) {
      context_.throw_if_cancelled();
      const Batch saved = part.rows_of(*std::exchange(block, nullptr));
      if (saved.rows == 0) continue;
      states.merge(saved, index.groups_of(saved));
      memory.resize((index.table.bytes() + states.bytes()) / 2 * 3);
    }
    Batch result = index.take_keys();
    states.finish(result);
    return result;
  }

  Stream large_stream(Part part, int level) {
    Blocks blocks;
    for (BlockPtr& block : part.blocks) {
      if (part.range) block = make_block(context_, stats_, part.rows_of(*block));
      if (block->rows() > 0) blocks.push_back(std::move(block));
    }
    if (blocks.empty() || !has_one_key(blocks)) {
      // Rows that are few are long, and their keys are soonest parted by many buckets.
      const size_t count = total_rows(blocks) < kMostBuckets * kMostBuckets
                               ? kMostBuckets
                               : std::max<size_t>(bucket_count(context_, blocks) / 4, 8);
      std::vector<Part> parts;
      for (Blocks& bucket :
           distribute(context_, stats_, std::move(blocks), count, by_hash(keys_, count, level)))
        parts.push_back({std::move(bucket)});
      return stream_of(std::move(parts), level);
    }
    BucketStream out(context_, stats_);
    if (!context_.options().force_spill && working_bytes(blocks) < context_.room() / 4) {
      add_merge({std::move(blocks)}, out);
    } else {
      out.add(1, [group = one_group(blocks)](Reservation&) { return group; });
    }
    return out.finish();
  }

  bool has_one_key(const Blocks& blocks) const {
    if (keys_.empty()) return true;
    const Batch first = blocks[0]->load(only_columns(keys_));
    return std::ranges::all_of(blocks, [&](const BlockPtr& block) {
      const Batch batch = block->load(only_columns(keys_));
      for (const size_t key : keys_) {
        for (RowIndex row = 0; row < batch.rows; ++row) {
          if (compare_rows(*batch.columns[key], row, *first.columns[key], 0) != 0) return false;
        }
      }
      return true;
    });
  }

  /// One function at a time.
  Batch one_group(const Blocks& blocks) {
    const Batch first = blocks[0]->load(only_columns(keys_));
    Batch result{{}, 1};
    for (const size_t key : keys_) result.columns.push_back(compact(slice_rows(first.columns[key], 0, 1)));
    size_t next = keys_.size();
    for (const AggregateLayout::Function& entry : layout_.functions) {
      const auto columns =
          positions_from(std::exchange(next, next + entry.state_columns), entry.state_columns);
      const std::unique_ptr<Accumulator> accumulator = entry.function.make_accumulator();
      // Sorting would change the order of a set's elements, which small tables keep.
      const bool folds =
          accumulator->sorted_fold(0) && !(entry.function.order_sensitive && context_.options().force_spill);
      result.columns.push_back(folds ? folded(*accumulator, blocks, columns)
                                     : merged(*accumulator, blocks, columns));
    }
    return result;
  }

  VectorPtr merged(Accumulator& accumulator, const Blocks& blocks, const std::vector<size_t>& columns) {
    Reservation memory(stats_.pool);
    accumulator.resize(1);
    for (const BlockPtr& block : blocks) {
      context_.throw_if_cancelled();
      const Batch saved = block->load(only_columns(columns));
      Vectors states;
      for (const size_t column : columns) states.push_back(saved.columns[column]);
      const std::vector<RowIndex> ids(saved.rows);
      accumulator.merge(states, {ids.data(), saved.rows, 1});
      memory.resize(accumulator.bytes());
    }
    return accumulator.finish(1);
  }

  VectorPtr folded(const Accumulator& accumulator, const Blocks& blocks, const std::vector<size_t>& columns) {
    // A block's lists have no elements but their own.
    const auto elements_of = [&](size_t morsel, Reservation& memory) {
      memory.resize(blocks[morsel]->bytes());
      const Batch saved = blocks[morsel]->load(only_columns(columns));
      Batch elements;
      for (const size_t column : columns)
        elements.rows = elements.columns.emplace_back(saved.columns[column]->children[0])->size;
      return elements;
    };
    const auto rows = static_cast<double>(total_bytes(blocks)) / sizeof(int64_t);
    std::vector<Blocks> elements;
    elements.push_back(materialize(
        context_, {computed_source(context_, stats_, blocks.size(), rows, elements_of), stats_}, stats_));
    const std::unique_ptr<SortedFold> fold =
        accumulator.sorted_fold(static_cast<int64_t>(total_rows(elements[0])));
    const RowOrder order(positions_from(0, columns.size()), std::vector<SortOrder>(columns.size()));
    for_each_in_order(context_, sorted_stream(context_, stats_, std::move(elements), order), stats_,
                      [&](const Batch& batch, size_t) {
                        fold->add(batch);
                        return true;
                      });
    return fold->finish();
  }

  QueryContext& context_;
  OperatorStats& stats_;
  AggregateLayout layout_;
  std::vector<size_t> keys_;
  BucketLimit limit_;
};
}  // namespace

Stream merged_groups(QueryContext& context, OperatorStats& stats, AggregateLayout layout,
                     std::vector<Part> parts) {
  size_t bytes = 0;
  for (const Part& part : parts) bytes += working_bytes(part.blocks);
  return std::make_shared<GroupMerger>(context, stats, std::move(layout), BucketLimit(context, bytes))
      ->stream_of(std::move(parts), 0);
}
}  // namespace skiff
