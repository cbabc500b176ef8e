#include "exec/repartition.h"

#include "errors/spark_error.h"
#include "exec/ranges.h"
#include "vector/rearrange.h"

namespace skiff {
Stream repartition_stream(QueryContext& context, OperatorStats& stats, const Repartition& repartition,
                          Stream input) {
  if (repartition.partitioning == Partitioning::kCoalesce) {
    const int64_t before = input.partitions;
    input.partitions = std::min(input.partitions, repartition.count);
    input.add_map(stats, [before, after = int64_t{input.partitions}](Batch batch) {
      // New partition i takes the old ones from i * before / after on.
      batch.partition = static_cast<int32_t>((((batch.partition + 1) * after) - 1) / before);
      return batch;
    });
    return input;
  }

  KeyedColumns columns(repartition.input->output);
  const RowOrder order(repartition.keys, columns);
  const auto count = static_cast<size_t>(repartition.count);
  OperatorStats key_stats;
  columns.add_to(input, key_stats);
  Blocks blocks = materialize(context, std::move(input), stats);
  const auto assign = [&](const Batch& batch, size_t first_row, RowIndex* partition_of) {
    const VectorPtr ids =
        repartition.partitioning == Partitioning::kById ? flatten(order.keys_of(batch).back()) : nullptr;
    for (RowIndex row = 0; row < batch.rows; ++row) {
      partition_of[row] = static_cast<RowIndex>((ids ? ids->data<RowIndex>()[row] : first_row + row) % count);
    }
  };
  std::vector<Blocks> partitions = repartition.partitioning == Partitioning::kRange
                                       ? distribute_by_range(context, stats, std::move(blocks), count, order)
                                       : distribute(context, stats, std::move(blocks), count, assign);

  const auto parts = std::make_shared<std::vector<std::pair<int32_t, BlockPtr>>>();
  double rows = 0;
  for (size_t partition = 0; partition < partitions.size(); ++partition) {
    rows += static_cast<double>(total_rows(partitions[partition]));
    for (BlockPtr& block : partitions[partition]) parts->emplace_back(partition, std::move(block));
  }
  const auto load = [parts, &repartition](size_t morsel, Reservation&) {
    auto& [partition, block] = (*parts)[morsel];
    Batch batch = first_columns(std::exchange(block, nullptr)->load(), repartition.input->output.size());
    batch.partition = partition;
    return batch;
  };
  return {computed_source(context, stats, parts->size(), rows, load), stats, repartition.count};
}
}  // namespace skiff
