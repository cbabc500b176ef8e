#include "exec/join_probe.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "eval/evaluator.h"
#include "eval/predicates.h"
#include "plan/expressions.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
Batch side_by_side(Batch own, Side side, const std::vector<VectorPtr>& other) {
  own.columns.insert(side == Side::kLeft ? own.columns.end() : own.columns.begin(), other.begin(),
                     other.end());
  return own;
}

/// What the join gives for `rows` of `side`, which have `matches`, apart from pairs.
Batch rows_by_match(const JoinShape& shape, Side side, const Batch& rows, const Match* matches) {
  const JoinKind kind = shape.join.kind;
  const Match wanted = kind == JoinKind::kSemi || kind == JoinKind::kMark ? Match::kFound : Match::kNone;
  const Buffer flags(rows.rows);
  std::transform(matches, matches + rows.rows, flags.as(), [wanted](Match match) { return match == wanted; });
  if (kind == JoinKind::kMark) {
    auto marks = boolean_vector(flags, rows.rows);
    for (RowIndex row = 0; row < rows.rows; ++row) {
      if (matches[row] == Match::kUnknown) marks->set_null(row);
    }
    return side_by_side(rows, Side::kLeft, {marks});
  }
  Batch kept = select_rows(rows, flagged_rows(flags, rows.rows));
  if (is_existence(kind) || kept.rows == 0) return kept;
  std::vector<VectorPtr> nulls;
  for (const Attribute& column : shape.side(other_side(side)).output)
    nulls.push_back(constant_of(Value(column.type), kept.rows));
  return side_by_side(std::move(kept), side, nulls);
}

JoinTable::Layout table_layout(const JoinShape& shape, Side build, double probe_rows, bool with_filters) {
  JoinTable::Layout layout{.own_columns = shape.side(build).output.size(),
                           .keys = shape.key_positions(build),
                           .probe_rows = probe_rows,
                           .with_filters = with_filters};
  for (const Attribute& column : shape.columns(build).names()) layout.types.push_back(column.type);
  for (const JoinKey& key : shape.keys) layout.null_safe.push_back(key.null_safe);
  return layout;
}

/// Pairs of a probe row and a build row.
struct Pairs {
  Selection probe;
  Selection build;

  void keep(const Selection& kept) {
    if (kept.size == probe.size) return;
    for (Selection* rows : {&probe, &build}) {
      const Selection all = std::exchange(*rows, {kept.size, Buffer::of<RowIndex>(kept.size)});
      for (RowIndex i = 0; i < kept.size; ++i) rows->rows.as<RowIndex>()[i] = all[kept[i]];
    }
  }
};

class ProbeOperator final : public Operator {
 public:
  explicit ProbeOperator(std::shared_ptr<JoinState> state)
      : state_(std::move(state)),
        shape_(*state_->shape),
        table_(state_->table),
        kind_(shape_.join.kind),
        probe_side_(other_side(state_->build)),
        tracks_probe_(shape_.tracks(probe_side_)),
        keys_(state_->ranges ? state_->ranges->probe_exprs() : keys_of(shape_.keys, probe_side_),
              shape_.side(probe_side_).output) {
    Attributes both = shape_.join.left->output;
    both.append_range(shape_.join.right->output);
    if (shape_.residual) residual_.emplace(Exprs{shape_.residual}, both);
    if (shape_.membership) membership_.emplace(Exprs{shape_.membership}, both);
  }

  Step push(const Batch& in, Batch& out) override {
    if (!state_->carried) return probe(in, out);
    carried_ = &state_->carried->matches[in.columns.back()->data<size_t>()[0]];
    return probe(first_columns(in, in.columns.size() - 1), out);
  }

 private:
  Step probe(const Batch& in, Batch& out) {
    if (!started_) start(in);
    started_ = true;
    if (next_ < found_.size) {
      Pairs pairs = table_.is_unique() ? unique_pairs() : next_pairs();
      if (residual_ && pairs.probe.size > 0) pairs.keep(residual_->select(joined(in, pairs)));
      record_matches(in, pairs);
      if (!is_existence(kind_)) out = joined(in, pairs);
      if (next_ < found_.size || (tracks_probe_ && !is_existence(kind_))) return Step::kHasMore;
    }
    if (carried_ != nullptr) std::ranges::copy(matches_, carried_);
    if (tracks_probe_ && state_->is_last_chunk) out = rows_by_match(shape_, probe_side_, in, matches_.data());
    started_ = false;
    return Step::kNeedsInput;
  }

  void start(const Batch& in) {
    const Batch keys = state_->ranges ? Batch() : keys_.evaluate(in);
    const Buffer flags(in.rows);
    if (state_->ranges) {
      ranges_ = state_->ranges->find(keys_, in);
      std::ranges::transform(ranges_, flags.as(), [](RowRange range) { return range.size() > 0; });
    } else {
      slots_.resize(in.rows);
      table_.find(keys.columns, in.rows, slots_.data());
      std::ranges::transform(slots_, flags.as(), [](RowIndex slot) { return slot != kNoRow; });
    }
    found_ = flagged_rows(flags, in.rows);
    next_ = taken_ = 0;
    if (!tracks_probe_) return;
    matches_.assign(in.rows, Match::kNone);
    if (shape_.null_aware && state_->whole_build.has_rows) {
      const Buffer nulls = null_flags(*keys.columns[0]);
      for (RowIndex row = 0; row < in.rows; ++row)
        matches_[row] =
            state_->whole_build.has_null_key || nulls.as()[row] != 0 ? Match::kUnknown : Match::kNone;
    }
    for (RowIndex row = 0; carried_ != nullptr && row < in.rows; ++row)
      matches_[row] = std::max(matches_[row], carried_[row]);
    if (is_existence(kind_) && !residual_ && !membership_) {
      for (; next_ < found_.size; ++next_) matches_[found_[next_]] = Match::kFound;
    }
  }

  Pairs unique_pairs() {
    Pairs pairs{found_, {found_.size, Buffer::of<RowIndex>(found_.size)}};
    if (!found_.is_prefix()) {
      for (RowIndex i = 0; i < found_.size; ++i) slots_[i] = slots_[found_[i]];
    }
    simd::gather(table_.listed(), slots_.data(), found_.size, pairs.build.rows.as<RowIndex>());
    next_ = found_.size;
    return pairs;
  }

  Pairs next_pairs() {
    const RowIndex capacity = state_->batch_rows;
    Pairs pairs{{0, Buffer::of<RowIndex>(capacity)}, {0, Buffer::of<RowIndex>(capacity)}};
    RowIndex* __restrict probe_rows = pairs.probe.rows.as<RowIndex>();
    RowIndex* __restrict build_rows = pairs.build.rows.as<RowIndex>();
    const RowIndex* listed = state_->ranges ? state_->ranges->listed() : table_.listed();
    RowIndex count = 0;
    while (next_ < found_.size && count < capacity) {
      const RowIndex row = found_[next_];
      const RowRange range = state_->ranges ? ranges_[row] : table_.rows_of(slots_[row]);
      const RowIndex begin = range.begin + taken_;
      const RowIndex left = is_settled(row, listed[begin]) ? 0 : range.end - begin;
      const RowIndex now = std::min(left, capacity - count);
      for (RowIndex i = 0; i < now; ++i) {
        probe_rows[count] = row;
        build_rows[count++] = listed[begin + i];
      }
      taken_ = now == left ? 0 : taken_ + now;
      next_ += static_cast<RowIndex>(now == left);
    }
    pairs.probe.size = pairs.build.size = count;
    return pairs;
  }

  /// Whether the probe row's pairs from `build_row` on can tell an existence join nothing new.
  bool is_settled(RowIndex probe_row, RowIndex build_row) const {
    if (!is_existence(kind_)) return false;
    if (tracks_probe_) return matches_[probe_row] == Match::kFound;
    // Whoever marked this row goes on to mark the rest of its slot.
    return !residual_ && taken_ == 0 &&
           build_match(build_row).load(std::memory_order_relaxed) == Match::kFound;
  }

  std::atomic_ref<Match> build_match(RowIndex row) const {
    return std::atomic_ref(state_->build_matches.as<Match>()[row]);
  }

  Batch joined(const Batch& in, const Pairs& pairs) const {
    return side_by_side(select_rows(in, pairs.probe), probe_side_,
                        select_rows(table_.rows(), pairs.build).columns);
  }

  void record_matches(const Batch& in, const Pairs& pairs) {
    for (RowIndex i = 0; state_->build_matches && i < pairs.build.size; ++i) {
      const auto match = build_match(pairs.build[i]);
      if (match.load(std::memory_order_relaxed) == Match::kNone)
        match.store(Match::kFound, std::memory_order_relaxed);
    }
    if (!tracks_probe_ || pairs.probe.size == 0) return;
    const VectorPtr verdicts =
        membership_ ? flatten(membership_->evaluate(joined(in, pairs)).columns[0]) : nullptr;
    for (RowIndex i = 0; i < pairs.probe.size; ++i) {
      Match& match = matches_[pairs.probe[i]];
      if (kind_ == JoinKind::kSingle && match == Match::kFound) {
        throw SparkError(ErrorKind::kSpark, "SCALAR_SUBQUERY_TOO_MANY_ROWS",
                         "A subquery that is used as a value gave more than one row.");
      }
      if (verdicts && verdicts->is_null(i)) {
        match = std::max(match, Match::kUnknown);
      } else if (!verdicts || verdicts->data<int8_t>()[i] != 0) {
        match = Match::kFound;
      }
    }
  }

  std::shared_ptr<JoinState> state_;
  const JoinShape& shape_;
  const JoinTable& table_;
  JoinKind kind_;
  Side probe_side_;
  bool tracks_probe_;
  Evaluator keys_;
  std::optional<Evaluator> residual_;
  std::optional<Evaluator> membership_;

  bool started_ = false;
  std::vector<RowIndex> slots_;
  std::vector<RowRange> ranges_;
  std::vector<Match> matches_;
  Match* carried_ = nullptr;
  Selection found_;     ///< The input's rows that have a slot.
  RowIndex next_ = 0;   ///< The first of them that has pairs left.
  RowIndex taken_ = 0;  ///< Its pairs so far.
};
}  // namespace

JoinShape::JoinShape(const Join& node)
    : join(node),
      membership(node.membership),
      columns_{KeyedColumns(node.left->output), KeyedColumns(node.right->output)} {
  JoinKeys split = split_join_keys(join.condition, *join.left, *join.right);
  if (membership && conjuncts(join.condition).empty()) {
    JoinKeys compared = split_join_keys(membership, *join.left, *join.right);
    null_aware = compared.keys.size() == 1 && compared.residual.empty();
    if (null_aware) {
      split = std::move(compared);
      membership = nullptr;
    }
  }
  keys = std::move(split.keys);
  if (!split.residual.empty()) residual = make_and(split.residual);
  for (const JoinKey& key : keys) {
    positions_[0].push_back(columns_[0].position_of(key.left));
    positions_[1].push_back(columns_[1].position_of(key.right));
  }
}

JoinState::JoinState(QueryContext& context, OperatorStats& stats, std::shared_ptr<const JoinShape> join_shape,
                     Side built, Blocks blocks, double probe_rows, bool with_filters)
    : shape(std::move(join_shape)),
      build(built),
      batch_rows(context.options().batch_rows),
      table(context, stats, std::move(blocks), table_layout(*shape, built, probe_rows, with_filters)),
      whole_build{table.rows().rows > 0, table.has_null_key()} {
  if (shape->tracks(build)) build_matches = Buffer::filled(table.rows().rows, 0);
  if (!shape->keys.empty() || table.is_unique()) return;
  const Plan& own = shape->side(build);
  if (const auto range =
          find_range_condition(conjuncts(shape->residual), own, shape->side(other_side(build))))
    ranges = std::make_unique<RangeIndex>(*range, table.rows(), own.output);
}

void add_probe(QueryContext& context, OperatorStats& stats, Stream& stream,
               const std::shared_ptr<JoinState>& state) {
  static constexpr size_t kBuildRowsPerMorsel = size_t{1} << 16;
  stream.add_stage(stats, [state] { return std::make_shared<ProbeOperator>(state); });
  if (!state->build_matches) return;
  const size_t rows = state->build_matches.size();
  const auto compute = [state, rows, partition = stream.partitions - 1](size_t morsel, Reservation&) {
    const size_t first = morsel * kBuildRowsPerMorsel;
    Batch part = slice_rows(state->table.rows(), static_cast<RowIndex>(first),
                            static_cast<RowIndex>(std::min(kBuildRowsPerMorsel, rows - first)));
    part.partition = partition;
    return rows_by_match(*state->shape, state->build, part, state->build_matches.as<Match>() + first);
  };
  const size_t morsels = (rows + kBuildRowsPerMorsel - 1) / kBuildRowsPerMorsel;
  stream.pipelines.push_back(
      {computed_source(context, stats, morsels, static_cast<double>(rows), compute), &stats});
}
}  // namespace skiff
