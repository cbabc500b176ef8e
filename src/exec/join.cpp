#include "exec/join.h"

#include "errors/spark_error.h"
#include "exec/join_parts.h"
#include "exec/materialize.h"
#include "exec/ordered_results.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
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
        shape_(std::make_shared<JoinShape>(join)),
        probe_side_(other_side(join.build)) {}

  Stream plan() {
    Blocks build;
    try {
      build = materialize(context_, keyed_side(join_.build, {}), stats_);
    } catch (const SparkError&) {
      // Spark does not run one side once it knows that the other has no rows.
      if (shape_->tracks(join_.build) || has_rows(probe_side_)) throw;
      return {block_source(context_, stats_, {}), stats_};
    }
    const bool swaps = should_swap(join_, total_rows(build));
    if (!swaps && fits_in_table(context_, build)) return stream_probe_side(std::move(build));
    if (swaps || shape_->keys.empty()) {
      Blocks probe = materialize(context_, keyed_side(probe_side_, {}), stats_);
      if (join_.build == Side::kRight) build.swap(probe);
      return join_blocks(context_, stats_, shape_, std::move(build), std::move(probe));
    }
    Reservation memory(stats_.pool);
    const RuntimeFilters filters =
        probe_filters([&](size_t key) { return filter_from_blocks(build, key, memory); });
    return join_in_parts(context_, stats_, shape_, join_.build, std::move(build),
                         [&] { return keyed_side(probe_side_, filters); });
  }

 private:
  Stream plan_side(Side side, RuntimeFilters filters) {
    filters.insert_range(filters.begin(),
                         filters_for(shape_->side(side), join_.kind, side, filters_,
                                     shape_->null_aware ? std::vector<JoinKey>{} : shape_->keys));
    return plan_input_(shape_->side(side), filters);
  }

  /// To be run before the planner is gone.
  Stream keyed_side(Side side, const RuntimeFilters& filters) {
    Stream stream = plan_side(side, filters);
    shape_->columns(side).add_to(stream, key_stats_);
    return stream;
  }

  bool has_rows(Side side) {
    bool found = false;
    for_each_in_order(context_, plan_input_(shape_->side(side), {}), stats_, [&](const Batch&, size_t) {
      found = true;
      return false;
    });
    return found;
  }

  /// `filter_of` may give null.
  RuntimeFilters probe_filters(FunctionRef<std::shared_ptr<const KeyFilter>(size_t key)> filter_of) const {
    RuntimeFilters filters;
    for (size_t i = 0; i < shape_->keys.size() && !keeps_unmatched(join_.kind, probe_side_); ++i) {
      const auto* key = shape_->keys[i].of(probe_side_)->as<ColumnRef>();
      if (key == nullptr || shape_->keys[i].null_safe) continue;
      if (auto filter = filter_of(i)) filters.push_back({key->column.id, std::move(filter)});
    }
    return filters;
  }

  /// For a build side that has no table. It pays only if it can keep many more rows from the disk than it
  /// reads.
  std::shared_ptr<const KeyFilter> filter_from_blocks(const Blocks& build, size_t key, Reservation& memory) {
    const size_t rows = total_rows(build);
    const size_t most_bytes = context_.room() / 8;
    if (rows > most_bytes || (join_.probe_rows >= 0 && join_.probe_rows < static_cast<double>(rows) * 2))
      return nullptr;
    memory.resize(most_bytes * (key + 1));
    const size_t position = shape_->key_positions(join_.build)[key];
    const auto each = [&](FunctionRef<void(const VectorPtr&)> visit) {
      for (const BlockPtr& block : build) {
        context_.throw_if_cancelled();
        visit(flatten(block->load(only_columns({&position, 1})).columns[position]));
      }
    };
    return std::make_shared<KeyFilter>(shape_->keys[key].of(join_.build)->type, rows, each,
                                       KeyFilter::Budget{most_bytes, most_bytes});
  }

  Stream stream_probe_side(Blocks build) {
    const size_t rows = total_rows(build);
    const bool repeats = rows <= kMostRepetitiveRows && static_cast<double>(rows) * 8 <= join_.probe_rows &&
                         total_bytes(build) <= context_.task_bytes() / 2;
    const auto state = std::make_shared<JoinState>(context_, stats_, shape_, join_.build, std::move(build),
                                                   join_.probe_rows, /*with_filters=*/true);
    Stream stream =
        plan_side(probe_side_, probe_filters([&](size_t key) { return state->table.filter(key); }));
    add_probe(context_, stats_, stream, state);
    if (repeats) stream.repetitive.merge(ids_of(shape_->side(join_.build).output));
    return stream;
  }

  QueryContext& context_;
  OperatorStats& stats_;
  const Join& join_;
  const RuntimeFilters& filters_;
  PlanInput plan_input_;
  std::shared_ptr<const JoinShape> shape_;
  Side probe_side_;
  OperatorStats key_stats_;
};
}  // namespace

Stream join_stream(QueryContext& context, OperatorStats& stats, const Join& join,
                   const RuntimeFilters& filters, PlanInput plan_input) {
  SKIFF_CHECK(!join.lateral && (join.build == Side::kRight || may_swap(join)));
  return JoinPlanner(context, stats, join, filters, plan_input).plan();
}
}  // namespace skiff
