#include "plan/recursion.h"

#include "errors/spark_error.h"
#include "exec/materialize.h"
#include "exec/planner.h"
#include "vector/rearrange.h"

// The part of Planner that runs recursive common tables.
namespace skiff {
namespace {
[[noreturn]] void throw_endless(std::string_view condition, int64_t limit, std::string_view unit,
                                std::string_view setting) {
  throw SparkError(ErrorKind::kSpark, condition,
                   str_cat("The recursion has not ended after ", limit, ' ', unit,
                           ". If it does end, raise the setting ", setting, '.'));
}
}  // namespace

Stream Planner::recursion_stream(OperatorStats& stats, const Recursion& node) {
  const auto run = [&](Stream stream) {
    stream.add_map(stats, [&node](Batch batch) {
      for (size_t i = 0; i < node.columns.size(); ++i)
        batch.columns[i] = with_type(batch.columns[i], node.columns[i].type);
      batch.partition = 0;
      return batch;
    });
    return materialize(context_, std::move(stream), stats);
  };
  Blocks all;
  int64_t rows = 0;
  Blocks level = run(stream_of(*node.anchor));
  for (int32_t depth = 0; !level.empty(); ++depth) {
    all.append_range(level);
    rows += static_cast<int64_t>(total_rows(level));
    if (node.limit && rows >= *node.limit) break;
    if (!node.limit && node.max_rows >= 0 && rows >= node.max_rows)
      throw_endless("RECURSION_ROW_LIMIT_EXCEEDED", node.max_rows, "rows", "spark.sql.cteRecursionRowLimit");
    if (depth == node.max_levels) {
      throw_endless("RECURSION_LEVEL_LIMIT_EXCEEDED", node.max_levels, "levels",
                    "spark.sql.cteRecursionLevelLimit");
    }
    // A planner of its own, as what the step shares depends on the level.
    Planner inner(context_);
    inner.levels_ = levels_;
    inner.levels_[node.previous.get()] = {std::move(level), depth};
    level = run(inner.stream_of(*node.step));
  }
  return {block_source(context_, stats, std::move(all)), stats};
}

Stream Planner::level_stream(OperatorStats& stats, const Scan& scan) {
  const auto& [blocks, depth] = levels_.at(scan.table.get());
  Stream stream(block_source(context_, stats, blocks), stats);
  // The partition is part of the seed of `rand` and its kin, which so differ from level to level.
  stream.add_map(stats, [&scan, partition = depth](const Batch& batch) {
    Batch chosen{{}, batch.rows, partition};
    for (const size_t ordinal : scan.ordinals) chosen.columns.push_back(batch.columns[ordinal]);
    return chosen;
  });
  return stream;
}
}  // namespace skiff
