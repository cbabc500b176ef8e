#include "exec/sort.h"

#include <algorithm>

#include "exec/row_operators.h"
#include "exec/top_k.h"
#include "plan/expressions.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kSamplesPerBucket = 64;

/// `count` keys, in order, that cut the rows evenly.
Batch sample_splitters(const Blocks& blocks, size_t count, const RowOrder& order) {
  const size_t stride = std::max<size_t>(total_rows(blocks) / ((count + 1) * kSamplesPerBucket), 1);
  std::vector<Batch> samples;
  size_t next = stride / 2;
  for (const BlockPtr& block : blocks) {
    std::vector<RowIndex> rows;
    for (; next < block->rows(); next += stride) rows.push_back(static_cast<RowIndex>(next));
    next -= block->rows();
    if (rows.empty()) continue;
    const Batch batch = block->load();
    Batch& sample = samples.emplace_back(Batch{{}, static_cast<RowIndex>(rows.size())});
    for (const VectorPtr& key : order.keys_of(batch)) sample.columns.push_back(compact(take(*key, rows)));
  }
  const Batch all = order.sorted(concatenate(samples));
  const Selection cuts{static_cast<RowIndex>(count), Buffer::of<RowIndex>(count)};
  for (size_t i = 0; i < count; ++i)
    cuts.rows.as<RowIndex>()[i] = static_cast<RowIndex>((((i + 1) * all.rows) - 1) / (count + 1));
  return select_rows(all, cuts);
}

}  // namespace

RowOrder::RowOrder(const SortKeys& keys) {
  for (const SortKey& key : keys) {
    exprs_.push_back(key.expr);
    orders_.push_back({key.ascending, key.nulls_first});
  }
}

Batch RowOrder::sorted(const Batch& batch) const {
  return select_rows(batch, sorted_rows(keys_of(batch), orders_, batch.rows));
}

std::vector<Blocks> distribute_by_range(QueryContext& context, OperatorStats& stats, Blocks blocks,
                                        size_t buckets, const RowOrder& order) {
  if (buckets == 1 || blocks.empty() || order.orders().empty()) return {std::move(blocks)};
  const Batch splitters = sample_splitters(blocks, buckets - 1, order);
  const std::vector<uint64_t> cuts = order.prefixes(splitters);
  return distribute(
      context, stats, std::move(blocks), buckets, [&](const Batch& batch, size_t, RowIndex* bucket_of) {
        const auto keys = order.keys_of(batch);
        const std::vector<uint64_t> prefixes = order.prefixes(batch);
        for (RowIndex row = 0; row < batch.rows; ++row) {
          const auto is_before_row = [&](const uint64_t& cut) {
            if (cut != prefixes[row]) return cut < prefixes[row];
            const auto splitter = static_cast<RowIndex>(&cut - cuts.data());
            for (size_t i = 0; i < keys.size(); ++i) {
              if (const int sign =
                      compare_in_order(*splitters.columns[i], splitter, *keys[i], row, order.orders()[i]))
                return sign < 0;
            }
            return false;
          };
          bucket_of[row] = static_cast<RowIndex>(
              std::partition_point(cuts.begin(), cuts.end(), is_before_row) - cuts.begin());
        }
      });
}

Stream sort_stream(QueryContext& context, OperatorStats& stats, const Sort& sort, RuntimeFilters filters,
                   PlanInput plan_input) {
  constexpr int64_t kLargestTopK = 100'000;
  const RowOrder order(sort.keys);
  if (sort.limit) filters.clear();
  std::shared_ptr<TopKThreshold> threshold;
  if (sort.global && sort.limit && *sort.limit > 0 && *sort.limit <= kLargestTopK && !sort.keys.empty()) {
    threshold = std::make_shared<TopKThreshold>(order.orders()[0]);
    if (const auto* key = sort.keys[0].expr->as<ColumnRef>()) filters.push_back({key->column.id, threshold});
  }
  Stream input = plan_input(*sort.input, filters);
  const int32_t partitions = sort.global ? 1 : input.partitions;
  OperatorStats key_stats;
  add_columns(input, key_stats, order.exprs(), sort.input->output);
  std::vector<Blocks> wholes(static_cast<size_t>(partitions));
  if (threshold) {
    wholes[0] =
        top_rows(context, stats, std::move(input), order, static_cast<RowIndex>(*sort.limit), *threshold);
  } else {
    for (BlockPtr& block : materialize(context, std::move(input), stats)) {
      wholes[sort.global ? 0 : static_cast<size_t>(block->partition())].push_back(std::move(block));
    }
  }
  std::vector<Blocks> ranges;
  for (Blocks& whole : wholes) {
    const size_t buckets = bucket_count(whole);
    std::ranges::move(distribute_by_range(context, stats, std::move(whole), buckets, order),
                      std::back_inserter(ranges));
  }
  const auto sort_range = [order, &sort](const Batch& range) {
    Batch sorted = first_columns(order.sorted(range), sort.input->output.size());
    if (sort.global) sorted.partition = 0;
    return sorted;
  };
  Stream stream(bucket_source(context, stats, std::move(ranges), sort_range), stats, partitions);
  stream.sorted = true;
  return stream;
}
}  // namespace skiff
