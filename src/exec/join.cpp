#include "exec/join.h"

#include "errors/spark_error.h"
#include "exec/join_probe.h"
#include "exec/materialize.h"
#include "exec/row_operators.h"
#include "plan/expressions.h"
#include "plan/join_keys.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr RowIndex kBuildRowsPerMorsel = RowIndex{1} << 16;

/// A filter on a key holds for the other side's key too, in a join of any kind: dropping a row that fails it
/// changes only output rows that fail it as well.
RuntimeFilters filters_for(const Plan& input, JoinKind kind, Side side, const RuntimeFilters& filters,
                           const std::vector<JoinKey>& keys) {
  const ColumnSet own = ids_of(input.output);
  RuntimeFilters result;
  for (const RuntimeFilter& filter : filters) {
    if (!filter.values->rejects_null() && kind != JoinKind::kInner) continue;
    if (own.contains(filter.column)) result.push_back(filter);
    for (const JoinKey& key : keys) {
      const auto* mine = key.of(side)->as<ColumnRef>();
      const auto* theirs = key.of(other_side(side))->as<ColumnRef>();
      if (mine != nullptr && theirs != nullptr && theirs->column.id == filter.column)
        result.push_back({mine->column.id, filter.values});
    }
  }
  return result;
}

Exprs keys_of(const std::vector<JoinKey>& keys, Side side) {
  Exprs exprs;
  for (const JoinKey& key : keys) exprs.push_back(key.of(side));
  return exprs;
}

/// Whether the build side has proved so much larger than the probe side that the two should swap.
bool should_swap(const Join& join, size_t build_rows) {
  constexpr double kWorthSwapping = 1'000'000;
  constexpr double kFarLarger = 8;
  const auto rows = static_cast<double>(build_rows);
  return join.probe_rows >= 0 && rows > kWorthSwapping && rows > join.probe_rows * kFarLarger &&
         join.kind != JoinKind::kSingle && !join.membership;
}

/// The build rows that the join gives by their matches. It may run only after every probe.
Source build_rows_source(QueryContext& context, OperatorStats& stats, const std::shared_ptr<JoinState>& state,
                         int32_t partition) {
  const RowIndex rows = state->table->rows().rows;
  state->build_matches = Buffer::filled(rows, 0);
  const size_t morsels = (size_t{rows} + kBuildRowsPerMorsel - 1) / kBuildRowsPerMorsel;
  return computed_source(context, stats, morsels, rows, [=](size_t morsel, Reservation&) {
    const auto first = static_cast<RowIndex>(morsel * kBuildRowsPerMorsel);
    Batch part = slice_rows(state->table->rows(), first, std::min(kBuildRowsPerMorsel, rows - first));
    part.partition = partition;
    return rows_by_match(*state, state->build, part, state->build_matches.as<Match>() + first);
  });
}
}  // namespace

Stream join_stream(QueryContext& context, OperatorStats& stats, const Join& join,
                   const RuntimeFilters& filters, PlanInput plan_input) {
  SKIFF_CHECK(!join.lateral &&
              (join.build == Side::kRight || (!join.membership && join.kind != JoinKind::kSingle)));
  JoinKeys split = split_join_keys(join.condition, *join.left, *join.right);
  const std::vector<JoinKey> equalities = split.keys;
  const auto state = std::make_shared<JoinState>(join, join.build);
  state->membership = join.membership;
  state->batch_rows = context.options().batch_rows;
  if (!split.residual.empty()) state->residual = make_and(split.residual);
  if (join.membership && conjuncts(join.condition).empty()) {
    const JoinKeys compared = split_join_keys(join.membership, *join.left, *join.right);
    state->null_aware = compared.keys.size() == 1 && compared.residual.empty();
    if (state->null_aware) {
      split.keys = compared.keys;
      state->membership = nullptr;
    }
  }

  const auto side_filters = [&](Side side) {
    return filters_for(state->side(side), join.kind, side, filters, equalities);
  };
  const auto materialize_side = [&](Side side) {
    Stream stream = plan_input(state->side(side), side_filters(side));
    OperatorStats key_stats;
    add_columns(stream, key_stats, keys_of(split.keys, side), state->side(side).output);
    return materialize(context, std::move(stream), stats);
  };
  Blocks build = materialize_side(state->build);
  std::optional<Blocks> probe;
  if (should_swap(join, total_rows(build))) {
    probe = materialize_side(other_side(state->build));
    if (total_rows(*probe) < total_rows(build)) {
      std::swap(build, *probe);
      state->build = other_side(state->build);
    }
  }

  const Side probe_side = other_side(state->build);
  std::vector<Type> types;
  std::vector<bool> null_safe;
  for (const Attribute& column : state->side(state->build).output) types.push_back(column.type);
  for (const JoinKey& key : split.keys) {
    types.push_back(key.of(state->build)->type);
    null_safe.push_back(key.null_safe);
  }
  state->probe_keys = keys_of(split.keys, probe_side);
  state->table =
      std::make_unique<JoinTable>(context, stats, std::move(build), types, null_safe, join.probe_rows);
  if (const auto range =
          find_range_condition(split.residual, state->side(state->build), state->side(probe_side));
      range && split.keys.empty() && !state->table->is_unique()) {
    state->ranges =
        std::make_unique<RangeIndex>(*range, state->table->rows(), state->side(state->build).output);
    state->probe_keys = state->ranges->probe_exprs();
  }

  RuntimeFilters probe_filters = side_filters(probe_side);
  for (size_t i = 0; i < equalities.size() && !keeps_unmatched(join.kind, probe_side); ++i) {
    const auto* key = state->probe_keys[i]->as<ColumnRef>();
    if (key != nullptr && state->table->filter(i))
      probe_filters.push_back({key->column.id, state->table->filter(i)});
  }
  Stream stream = probe ? Stream(block_source(context, stats, std::move(*probe)), stats)
                        : plan_input(state->side(probe_side), probe_filters);
  if (probe) {
    stream.add_map(stats, [count = state->side(probe_side).output.size()](const Batch& batch) {
      return first_columns(batch, count);
    });
  }
  stream.add_stage(stats, [state] { return make_probe(state); });
  if (is_existence(join.kind) ? state->build == Side::kLeft : keeps_unmatched(join.kind, state->build)) {
    stream.pipelines.push_back({build_rows_source(context, stats, state, stream.partitions - 1), &stats});
  }
  return stream;
}
}  // namespace skiff
