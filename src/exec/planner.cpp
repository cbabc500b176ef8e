#include "exec/planner.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "exec/aggregate.h"
#include "exec/join.h"
#include "exec/materialize.h"
#include "exec/ordered_results.h"
#include "exec/python_operators.h"
#include "exec/repartition.h"
#include "exec/row_operators.h"
#include "exec/scan.h"
#include "exec/sort.h"
#include "exec/window.h"
#include "plan/expressions.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// The filters on those of `columns` that are plain copies, as filters on what they copy.
RuntimeFilters filters_below(const NamedExprs& columns, const RuntimeFilters& filters) {
  RuntimeFilters below;
  for (const RuntimeFilter& filter : filters) {
    for (const NamedExpr& named : columns) {
      const auto* source = named.expr->as<ColumnRef>();
      if (source != nullptr && named.column.id == filter.column)
        below.push_back({source->column.id, filter.values});
    }
  }
  return below;
}

Exprs exprs_of(const Plan& plan) {
  Exprs exprs;
  for_each_expr(plan, [&](const ExprPtr& expr) { exprs.push_back(expr); });
  return exprs;
}
}  // namespace

Stream Planner::stream_of(const Plan& plan, const RuntimeFilters& filters) {
  context_.throw_if_cancelled();
  OperatorStats& stats = context_.stats(plan);
  // Dropping rows early would move the others, and with them the values of `rand` and its kin.
  if (!filters.empty() && !std::ranges::all_of(exprs_of(plan), is_deterministic)) return stream_of(plan);
  if (is_level(plan)) return level_stream(stats, *plan.as<Scan>());
  if (const auto* recursion = plan.as<Recursion>()) return recursion_stream(stats, *recursion);
  if (plan.is<Scan>() || plan.is<Filter>()) {
    if (auto scan = filtered_scan(plan, filters, make_columns(plan.output))) return std::move(*scan);
  }
  if (const auto* filter = plan.as<Filter>()) {
    Stream stream = stream_of(*filter->input, filters);
    add_filter(stream, stats, filter->condition, plan.output);
    return stream;
  }
  if (const auto* project = plan.as<Project>()) return project_stream(stats, *project, filters);
  const auto plan_input = [&](const Plan& input, const RuntimeFilters& own) { return stream_of(input, own); };
  if (const auto* join = plan.as<Join>()) return join_stream(context_, stats, *join, filters, plan_input);
  if (const auto* aggregate = plan.as<Aggregate>()) {
    return aggregate_stream(context_, stats, *aggregate,
                            stream_of(*aggregate->input, filters_below(aggregate->keys, filters)));
  }
  if (const auto* sort = plan.as<Sort>()) return sort_stream(context_, stats, *sort, filters, plan_input);
  if (const auto* window = plan.as<Window>()) {
    NamedExprs partition;
    for (const ExprPtr& key : window->partition) {
      if (const auto* column = key->as<ColumnRef>()) partition.push_back({column->column, key});
    }
    return window_stream(context_, stats, *window,
                         stream_of(*window->input, filters_below(partition, filters)));
  }
  if (const auto* expand = plan.as<Expand>()) {
    Stream stream = stream_of(*expand->input);
    add_expand(stream, stats, *expand);
    return stream;
  }
  if (const auto* explode = plan.as<Explode>()) {
    Stream stream = stream_of(*explode->input, filters);
    add_explode(stream, stats, *explode, context_.options().batch_rows);
    return stream;
  }
  if (const auto* repartition = plan.as<Repartition>())
    return repartition_stream(context_, stats, *repartition, stream_of(*repartition->input));
  if (const auto* python = plan.as<PythonColumns>())
    return python_columns_stream(context_, stats, *python, stream_of(*python->input, filters));
  if (const auto* python = plan.as<PythonRows>())
    return python_rows_stream(context_, stats, *python, stream_of(*python->input));
  if (const auto* node = plan.as<Union>()) return union_stream(stats, *node, filters);
  if (const auto* limit = plan.as<Limit>()) return limit_stream(stats, *limit);
  if (const auto* tail = plan.as<Tail>()) return tail_stream(stats, *tail);
  SKIFF_CHECK(plan.is<Shared>());
  return shared_stream(stats, *plan.as<Shared>());
}

std::optional<Stream> Planner::filtered_scan(const Plan& plan, const RuntimeFilters& filters,
                                             const Exprs& readers) {
  const auto* filter = plan.as<Filter>();
  const Plan& leaf = filter != nullptr ? *filter->input : plan;
  if (!leaf.is<Scan>() || is_level(leaf) || (filter != nullptr && !is_deterministic(filter->condition)))
    return std::nullopt;
  ScanRequest request{
      *leaf.as<Scan>(), filter != nullptr ? conjuncts(filter->condition) : Exprs{}, filters, {}};
  for (const ExprPtr& reader : readers) request.wanted.merge(ids_of(free_columns(reader)));
  return scan_stream(context_, context_.stats(plan), request);
}

Stream Planner::project_stream(OperatorStats& stats, const Project& project, const RuntimeFilters& filters) {
  Exprs exprs;
  for (const NamedExpr& named : project.columns) exprs.push_back(named.expr);
  const RuntimeFilters below = filters_below(project.columns, filters);
  std::optional<Stream> stream = filtered_scan(*project.input, below, exprs);
  if (!stream) stream = stream_of(*project.input, below);
  add_projection(*stream, stats, exprs, project.input->output);
  for (const NamedExpr& named : project.columns) {
    if (stream->is_repetitive(*named.expr)) stream->repetitive.insert(named.column.id);
  }
  return std::move(*stream);
}

Stream Planner::union_stream(OperatorStats& stats, const Union& node, const RuntimeFilters& filters) {
  std::optional<Stream> all;
  for (const PlanPtr& input : node.inputs) {
    NamedExprs copies;
    for (size_t i = 0; i < node.columns.size() && !filters.empty(); ++i)
      copies.push_back({node.columns[i], make_column(input->output[i])});
    Stream part = stream_of(*input, filters_below(copies, filters));
    part.add_map(stats, [&node, first_partition = all ? all->partitions : 0](Batch batch) {
      for (size_t i = 0; i < node.columns.size(); ++i)
        batch.columns[i] = with_type(batch.columns[i], node.columns[i].type);
      batch.partition += first_partition;
      return batch;
    });
    if (!all) {
      all = std::move(part);
      all->repetitive.clear();
      continue;
    }
    std::ranges::move(part.pipelines, std::back_inserter(all->pipelines));
    all->partitions += part.partitions;
  }
  return std::move(*all);
}

Stream Planner::limit_stream(OperatorStats& stats, const Limit& limit) {
  Blocks blocks;
  int64_t to_skip = limit.offset;
  int64_t wanted = limit.count.value_or(INT64_MAX);
  if (wanted > 0) {
    for_each_in_order(context_, stream_of(*limit.input), stats, [&](Batch batch, size_t) {
      const int64_t skipped = std::min<int64_t>(to_skip, batch.rows);
      const int64_t taken = std::min(wanted, batch.rows - skipped);
      batch.partition = 0;
      if (taken > 0)
        blocks.push_back(
            make_block(context_, stats,
                       slice_rows(batch, static_cast<RowIndex>(skipped), static_cast<RowIndex>(taken))));
      to_skip -= skipped;
      wanted -= taken;
      return wanted > 0;
    });
  }
  Stream stream(block_source(context_, stats, std::move(blocks)), stats);
  stream.sorted = true;
  return stream;
}

Stream Planner::tail_stream(OperatorStats& stats, const Tail& tail) {
  std::deque<BlockPtr> last;
  int64_t rows = 0;
  for_each_in_order(context_, stream_of(*tail.input), stats, [&](Batch batch, size_t) {
    batch.partition = 0;
    last.push_back(make_block(context_, stats, batch));
    for (rows += batch.rows; !last.empty() && rows - last.front()->rows() >= tail.count; last.pop_front())
      rows -= last.front()->rows();
    return true;
  });
  if (rows > tail.count) {
    const auto extra = static_cast<RowIndex>(rows - tail.count);
    last.front() =
        make_block(context_, stats, slice_rows(last.front()->load(), extra, last.front()->rows() - extra));
  }
  return {block_source(context_, stats, {last.begin(), last.end()}), stats};
}

Stream Planner::shared_stream(OperatorStats& stats, const Shared& shared) {
  if (!shared_.contains(shared.key)) {
    Stream input = stream_of(*shared.input);
    const int32_t partitions = input.partitions;
    Blocks blocks = materialize(context_, std::move(input), stats);
    shared_[shared.key] = {std::move(blocks), partitions};
  }
  const auto& [blocks, partitions] = shared_.at(shared.key);
  return {block_source(context_, stats, blocks), stats, partitions};
}
}  // namespace skiff
