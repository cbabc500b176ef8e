#include "exec/window.h"

#include <algorithm>

#include "eval/evaluator.h"
#include "eval/predicates.h"
#include "exec/row_operators.h"
#include "exec/sort.h"
#include "exec/window_frames.h"
#include "functions/function.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// Sets `starts[row]` where a key differs from the row before's.
void flag_changes(std::span<const VectorPtr> keys, std::vector<uint8_t>& starts) {
  for (const VectorPtr& key : keys) {
    const VectorPtr flat = flatten(key);
    if (is_integer(flat->physical) && !flat->validity) {
      dispatch_integer(flat->physical, [&]<class T>() {
        const T* slots = flat->data<T>();
        for (size_t row = 1; row < starts.size(); ++row)
          starts[row] |= static_cast<uint8_t>(slots[row] != slots[row - 1]);
      });
      continue;
    }
    for (RowIndex row = 1; row < flat->size; ++row)
      starts[row] = starts[row] != 0 || compare_rows(*flat, row, *flat, row - 1) != 0;
  }
}

/// For each row, the run that it is in.
std::vector<RowRange> runs_of(const std::vector<uint8_t>& starts) {
  std::vector<RowRange> runs(starts.size());
  for (RowIndex begin = 0, end = 1; begin < runs.size(); begin = end++) {
    while (end < runs.size() && starts[end] == 0) ++end;
    std::fill(runs.begin() + begin, runs.begin() + end, RowRange{begin, end});
  }
  return runs;
}

Batch compute_window(const QueryContext& context, const Window& window, const RowOrder& order,
                     const Batch& bucket) {
  const Attributes& names = window.input->output;
  const Batch sorted = order.sorted(bucket);
  std::vector<uint8_t> starts(sorted.rows);
  flag_changes(order.keys_of(sorted).first(window.partition.size()), starts);
  const std::vector<RowRange> partitions = runs_of(starts);
  flag_changes(order.keys_of(sorted).last(window.order.size()), starts);
  const std::vector<RowRange> peers = runs_of(starts);

  Batch out = first_columns(sorted, names.size());
  out.partition = 0;
  for (const NamedExpr& named : window.functions) {
    const WindowCall& call = *named.expr->as<WindowCall>();
    const Batch arguments = Evaluator(call.arguments, names).evaluate(sorted);
    WindowInput input{arguments.columns, partitions, peers, {}};
    std::vector<RowRange> frames;
    if (call.aggregate || call.function->uses_frame) {
      input.frames = frames =
          find_frames(call, input, sorted, names,
                      window.order.empty() ? SortOrder{} : order.orders()[window.partition.size()]);
    }
    const Buffer included =
        call.filter ? true_flags(*Evaluator({call.filter}, names).evaluate(sorted).columns[0]) : Buffer();
    out.columns.push_back(call.aggregate ? aggregate_frames(*call.aggregate, input, included,
                                                            [&] { context.throw_if_cancelled(); })
                                         : call.function->kernel(input));
  }
  return out;
}
}  // namespace

Stream window_stream(QueryContext& context, OperatorStats& stats, const Window& window, Stream input) {
  SortKeys keys;
  for (const ExprPtr& key : window.partition) keys.push_back({key});
  keys.insert(keys.end(), window.order.begin(), window.order.end());
  const RowOrder order(keys);
  OperatorStats key_stats;
  add_columns(input, key_stats, order.exprs(), window.input->output);
  Blocks blocks = materialize(context, std::move(input), stats);

  const size_t count = window.partition.empty() ? 1 : bucket_count(blocks);
  std::vector<Blocks> buckets = distribute_by_hash(context, stats, std::move(blocks), count,
                                                   window.input->output.size(), window.partition.size());
  const auto compute = [&context, &window, order](const Batch& bucket) {
    return compute_window(context, window, order, bucket);
  };
  Stream stream(bucket_source(context, stats, std::move(buckets), compute), stats);
  stream.sorted = !window.order.empty();
  return stream;
}
}  // namespace skiff
