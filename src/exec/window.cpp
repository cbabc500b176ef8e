#include "exec/window.h"

#include <algorithm>

#include "exec/long_partition.h"
#include "exec/ranges.h"
#include "plan/rewrite.h"

namespace skiff {
namespace {
/// Calls may read a row more than once, so what depends on its place is computed beforehand.
WindowCall repeatable(WindowCall call, KeyedColumns& columns) {
  const auto fix = [&](ExprPtr& expr) {
    if (!expr || is_deterministic(expr)) return;
    const size_t position = columns.position_of(expr);
    expr = make_column(columns.names()[position]);
  };
  std::ranges::for_each(call.arguments, fix);
  for (ExprPtr* expr :
       {&call.filter, &call.lower.key, &call.lower.boundary, &call.upper.key, &call.upper.boundary})
    fix(*expr);
  return call;
}
}  // namespace

Stream window_stream(QueryContext& context, OperatorStats& stats, const Window& window, Stream input) {
  KeyedColumns columns(window.input->output);
  SortKeys keys;
  for (const ExprPtr& key : window.partition) keys.push_back({key});
  keys.append_range(window.order);
  const RowOrder order(keys, columns);
  std::vector<WindowCall> calls;
  for (const NamedExpr& named : window.functions)
    calls.push_back(repeatable(*named.expr->as<WindowCall>(), columns));
  const auto layout = std::make_shared<const WindowLayout>(
      context, columns.names(), window.input->output.size(), order.part(0, window.partition.size()),
      order.part(window.partition.size(), window.order.size()), std::move(calls));
  OperatorStats key_stats;
  columns.add_to(input, key_stats);
  Blocks blocks = materialize(context, std::move(input), stats);

  const auto whole_partitions = [layout, order](const Batch& bucket) {
    return WindowStretch(*layout, {layout->names, order.sorted(bucket)})
        .output(std::vector<CallStart>(layout->calls.size()));
  };
  const auto one_partition = [&context, &stats, layout](Blocks partition) {
    return long_partition_stream(context, stats, layout, std::move(partition));
  };
  // Hashing is the cheaper way to cut, and ranges then single out the long partitions.
  const BucketLimit limit(context, working_bytes(blocks));
  const RangeCutter cutter(context, stats, layout->partition, limit, {whole_partitions, one_partition});
  const size_t count = window.partition.empty() ? 1 : bucket_count(context, blocks);
  BucketStream out(context, stats);
  for (Blocks& bucket :
       distribute(context, stats, std::move(blocks), count, by_hash(layout->partition.positions(), count))) {
    if (limit.allows(bucket)) {
      out.add(std::move(bucket), whole_partitions);
    } else {
      out.add_later(std::move(bucket), std::bind_front(&RangeCutter::stream_of, cutter));
    }
  }
  Stream stream = out.finish();
  stream.sorted = !window.order.empty();
  return stream;
}
}  // namespace skiff
