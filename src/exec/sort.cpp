#include "exec/sort.h"

#include "exec/ranges.h"
#include "exec/top_k.h"
#include "plan/expressions.h"

namespace skiff {
Stream sort_stream(QueryContext& context, OperatorStats& stats, const Sort& sort, RuntimeFilters filters,
                   PlanInput plan_input) {
  constexpr int64_t kLargestTopK = 100'000;
  KeyedColumns columns(sort.input->output);
  const RowOrder order(sort.keys, columns);
  if (sort.limit) filters.clear();
  std::shared_ptr<TopKThreshold> threshold;
  if (sort.global && sort.limit && *sort.limit > 0 && *sort.limit <= kLargestTopK && !sort.keys.empty()) {
    threshold = std::make_shared<TopKThreshold>(order.orders()[0]);
    if (const auto* key = sort.keys[0].expr->as<ColumnRef>()) filters.push_back({key->column.id, threshold});
  }
  Stream input = plan_input(*sort.input, filters);
  const int32_t partitions = sort.global ? 1 : input.partitions;
  OperatorStats key_stats;
  columns.add_to(input, key_stats);
  std::vector<Blocks> wholes(static_cast<size_t>(partitions));
  if (threshold) {
    wholes[0] =
        top_rows(context, stats, std::move(input), order, static_cast<RowIndex>(*sort.limit), *threshold);
  } else {
    for (BlockPtr& block : materialize(context, std::move(input), stats)) {
      wholes[sort.global ? 0 : static_cast<size_t>(block->partition())].push_back(std::move(block));
    }
  }
  Stream stream = sorted_stream(context, stats, std::move(wholes), order);
  stream.add_map(stats, [&sort](const Batch& batch) {
    Batch rows = first_columns(batch, sort.input->output.size());
    if (sort.global) rows.partition = 0;
    return rows;
  });
  stream.partitions = partitions;
  stream.sorted = true;
  return stream;
}
}  // namespace skiff
