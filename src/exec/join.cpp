#include "exec/join.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "exec/join_probe.h"
#include "exec/materialize.h"
#include "exec/ordered_results.h"
#include "exec/row_operators.h"
#include "plan/expressions.h"
#include "plan/join_keys.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr size_t kBuildRowsPerMorsel = size_t{1} << 16;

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

/// Whether the build side has proved so much larger than the probe side that the two should swap.
bool should_swap(const Join& join, size_t build_rows) {
  constexpr double kWorthSwapping = 1'000'000;
  constexpr double kFarLarger = 8;
  const auto rows = static_cast<double>(build_rows);
  return join.probe_rows >= 0 && rows > kWorthSwapping && rows > join.probe_rows * kFarLarger &&
         may_swap(join);
}

/// One join on its way to a stream.
class JoinPlanner {
 public:
  JoinPlanner(QueryContext& context, OperatorStats& stats, const Join& join, const RuntimeFilters& filters,
              PlanInput plan_input)
      : context_(context),
        stats_(stats),
        join_(join),
        filters_(filters),
        plan_input_(plan_input),
        split_(split_join_keys(join.condition, *join.left, *join.right)),
        build_side_(join.build) {
    if (!join.membership || !conjuncts(join.condition).empty()) return;
    JoinKeys compared = split_join_keys(join.membership, *join.left, *join.right);
    null_aware_ = compared.keys.size() == 1 && compared.residual.empty();
    if (null_aware_) split_ = std::move(compared);
  }

  Stream plan() {
    Blocks build;
    try {
      build = materialize_side(build_side_);
    } catch (const SparkError&) {
      // Spark does not run one side once it knows that the other has no rows.
      if (gives_build_rows() || has_rows(probe_side())) throw;
      return {block_source(context_, stats_, {}), stats_};
    }
    if (!should_swap(join_, total_rows(build)) && part_count(build) == 1)
      return stream_probe_side(std::move(build));
    Blocks probe = materialize_side(probe_side());
    if (may_swap(join_) && total_bytes(probe) < total_bytes(build)) {
      build.swap(probe);
      build_side_ = probe_side();
    }
    return join_in_parts(std::move(build), std::move(probe));
  }

 private:
  Side probe_side() const { return other_side(build_side_); }
  const Plan& input(Side side) const { return side == Side::kLeft ? *join_.left : *join_.right; }
  RuntimeFilters side_filters(Side side) const {
    return filters_for(input(side), join_.kind, side, filters_,
                       null_aware_ ? std::vector<JoinKey>{} : split_.keys);
  }

  bool gives_build_rows() const {
    return is_existence(join_.kind) ? build_side_ == Side::kLeft : keeps_unmatched(join_.kind, build_side_);
  }
  bool has_rows(Side side) {
    bool found = false;
    for_each_in_order(context_, plan_input_(input(side), {}), stats_, [&](const Batch&, size_t) {
      found = true;
      return false;
    });
    return found;
  }

  /// The side's columns, then its keys.
  Blocks materialize_side(Side side) {
    Stream stream = plan_input_(input(side), side_filters(side));
    OperatorStats key_stats;
    add_columns(stream, key_stats, keys_of(split_.keys, side), input(side).output);
    return materialize(context_, std::move(stream), stats_);
  }

  /// Into how many parts to cut a build side, so that one's table takes a modest share of the memory.
  size_t part_count(const Blocks& build) const {
    constexpr size_t kTableBytesPerRow = 40;
    constexpr size_t kMostParts = 1024;
    if (split_.keys.empty() || null_aware_) return 1;
    const size_t bytes = total_bytes(build) + (total_rows(build) * kTableBytesPerRow);
    const size_t parts = (bytes * 4 / static_cast<size_t>(stats_.pool->manager.limit())) + 1;
    return std::clamp<size_t>(parts, context_.options().force_spill && total_rows(build) > 16 ? 2 : 1,
                              kMostParts);
  }

  std::shared_ptr<JoinState> make_state(const Blocks& build) const {
    auto state = std::make_shared<JoinState>(
        join_, build_side_, split_.keys, split_.residual.empty() ? nullptr : make_and(split_.residual),
        null_aware_ ? nullptr : join_.membership, null_aware_, context_.options().batch_rows);
    if (gives_build_rows()) state->build_matches = Buffer::filled(total_rows(build), 0);
    return state;
  }

  /// Adds the probe to a stream of the probe side's rows, and after those the build rows that the join gives.
  void add_probe(Stream& stream, const std::shared_ptr<JoinState>& state) {
    stream.add_stage(stats_, [state] { return make_probe(state); });
    if (!state->build_matches) return;
    const size_t rows = state->build_matches.size();
    const auto compute = [state, rows, partition = stream.partitions - 1](size_t morsel, Reservation&) {
      const size_t first = morsel * kBuildRowsPerMorsel;
      Batch part = slice_rows(state->table->rows(), static_cast<RowIndex>(first),
                              static_cast<RowIndex>(std::min(kBuildRowsPerMorsel, rows - first)));
      part.partition = partition;
      return rows_by_match(*state, state->build, part, state->build_matches.as<Match>() + first);
    };
    const size_t morsels = (rows + kBuildRowsPerMorsel - 1) / kBuildRowsPerMorsel;
    stream.pipelines.push_back(
        {computed_source(context_, stats_, morsels, static_cast<double>(rows), compute), &stats_});
  }

  Stream stream_probe_side(Blocks build) {
    const std::shared_ptr<JoinState> state = make_state(build);
    state->load(context_, stats_, std::move(build));
    RuntimeFilters filters = side_filters(probe_side());
    for (size_t i = 0; i < split_.keys.size() && !keeps_unmatched(join_.kind, probe_side()); ++i) {
      const auto* key = split_.keys[i].of(probe_side())->as<ColumnRef>();
      if (key != nullptr && state->table->filter(i))
        filters.push_back({key->column.id, state->table->filter(i)});
    }
    Stream stream = plan_input_(input(probe_side()), filters);
    add_probe(stream, state);
    return stream;
  }

  /// Cuts both sides by the keys' hash. Only the part whose turn it is has a table; the others may spill.
  Stream join_in_parts(Blocks build, Blocks probe) {
    const size_t count = part_count(build);
    const size_t probe_columns = input(probe_side()).output.size();
    auto builds = distribute_by_hash(context_, stats_, std::move(build), count,
                                     input(build_side_).output.size(), split_.keys.size());
    auto probes =
        distribute_by_hash(context_, stats_, std::move(probe), count, probe_columns, split_.keys.size());
    std::optional<Stream> all;
    for (size_t i = 0; i < count; ++i) {
      const std::shared_ptr<JoinState> state = make_state(builds[i]);
      Stream part(block_source(context_, stats_, std::move(probes[i])), stats_);
      part.pipelines[0].prepare = [&context = context_, &stats = stats_, state,
                                   blocks = std::make_shared<Blocks>(std::move(builds[i]))] {
        state->load(context, stats, std::move(*blocks));
      };
      part.add_map(stats_, [probe_columns](const Batch& batch) {
        return Batch{first_columns(batch, probe_columns).columns, batch.rows};
      });
      add_probe(part, state);
      if (all) {
        std::ranges::move(part.pipelines, std::back_inserter(all->pipelines));
      } else {
        all = std::move(part);
      }
    }
    return std::move(*all);
  }

  QueryContext& context_;
  OperatorStats& stats_;
  const Join& join_;
  const RuntimeFilters& filters_;
  PlanInput plan_input_;
  JoinKeys split_;
  Side build_side_;
  bool null_aware_ = false;
};
}  // namespace

Stream join_stream(QueryContext& context, OperatorStats& stats, const Join& join,
                   const RuntimeFilters& filters, PlanInput plan_input) {
  SKIFF_CHECK(!join.lateral && (join.build == Side::kRight || may_swap(join)));
  return JoinPlanner(context, stats, join, filters, plan_input).plan();
}
}  // namespace skiff
