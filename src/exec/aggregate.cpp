#include "exec/aggregate.h"

#include <algorithm>
#include <numeric>

#include "eval/predicates.h"
#include "exec/row_operators.h"
#include "exec/saved_groups.h"
#include "functions/aggregate/accumulator.h"
#include "functions/aggregate/collectors.h"
#include "plan/expressions.h"
#include "vector/key_table.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// The groups of a table that stays in the L2 cache, and of one that stays in L3.
constexpr RowIndex kSmallTableGroups = 28'000;
constexpr RowIndex kLargeTableGroups = 500'000;
constexpr RowIndex kFewestClusteredGroups = 256;
constexpr size_t kLargestTableBytes = size_t{64} << 20;
constexpr size_t kLargestArraySlots = size_t{1} << 21;
constexpr size_t kArraySlotsPerRow = 8;

/// The input's columns are the keys, then each function's arguments and filter.
struct AggregateLayout {
  struct Function {
    AggregateFunction function;
    size_t first_column;
    size_t arguments;
    bool filtered;
    size_t state_columns;
  };
  std::vector<Type> key_types;
  std::vector<Function> functions;
  size_t tasks = 1;
  size_t array_limit = 0;  ///< For the tasks' key tables.
};

/// The states of all functions for some groups.
class GroupStates {
 public:
  explicit GroupStates(const AggregateLayout& layout) : layout_(&layout) {
    for (const auto& entry : layout.functions) accumulators_.push_back(entry.function.make_accumulator());
  }

  void resize(RowIndex groups) {
    for (const auto& accumulator : accumulators_) accumulator->resize(groups);
  }

  void add(const Batch& input, const Groups& groups) {
    resize(groups.count);
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      const auto& entry = layout_->functions[i];
      const auto first = input.columns.begin() + static_cast<ptrdiff_t>(entry.first_column);
      const Batch arguments{{first, first + static_cast<ptrdiff_t>(entry.arguments)}, input.rows};
      if (!entry.filtered) {
        accumulators_[i]->add(arguments.columns, groups);
        continue;
      }
      const Selection kept =
          flagged_rows(true_flags(*input.columns[entry.first_column + entry.arguments]), input.rows);
      std::vector<RowIndex> ids(kept.size);
      for (RowIndex row = 0; row < kept.size; ++row) ids[row] = groups.ids[kept[row]];
      if (kept.size > 0)
        accumulators_[i]->add(select_rows(arguments, kept).columns, {ids.data(), kept.size, groups.count});
    }
  }

  /// `saved` has the keys, then what `save` gave.
  void merge(const Batch& saved, const Groups& groups) {
    resize(groups.count);
    auto next = saved.columns.begin() + std::ssize(layout_->key_types);
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      const auto first =
          std::exchange(next, next + static_cast<ptrdiff_t>(layout_->functions[i].state_columns));
      accumulators_[i]->merge({first, next}, groups);
    }
  }

  void save(Batch& keys) {
    for (const auto& accumulator : accumulators_)
      std::ranges::move(accumulator->save(), std::back_inserter(keys.columns));
  }

  void finish(Batch& keys) {
    resize(keys.rows);
    for (const auto& accumulator : accumulators_) keys.columns.push_back(accumulator->finish(keys.rows));
  }

  size_t bytes() const {
    size_t bytes = 0;
    for (const auto& accumulator : accumulators_) bytes += accumulator->bytes();
    return bytes;
  }

 private:
  const AggregateLayout* layout_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
};

/// Numbers groups by a batch's first columns. Without keys there is always the one group.
class GroupIndex {
 public:
  GroupIndex(const AggregateLayout& layout, size_t array_limit)
      : key_count_(layout.key_types.size()), table(layout.key_types, array_limit) {}

  RowIndex size() const { return key_count_ == 0 ? 1 : table.size(); }
  Groups groups_of(const Batch& batch) {
    if (ids_.size() < batch.rows) ids_.resize(batch.rows);
    if (key_count_ > 0) table.insert({batch.columns.data(), key_count_}, batch.rows, ids_.data());
    return {ids_.data(), batch.rows, size()};
  }
  Batch take_keys() {
    const RowIndex rows = size();
    return {table.take_keys(), rows};
  }

 private:
  size_t key_count_;
  std::vector<RowIndex> ids_;

 public:
  KeyTable table;
};

class AggregateSink final : public Sink {
 public:
  AggregateSink(const AggregateLayout& layout, SavedGroups& saved, const MemoryPoolPtr& pool)
      : layout_(layout),
        saved_(saved),
        index_(layout, layout.array_limit),
        states_(layout),
        memory_(pool),
        largest_bytes_(
            std::min(kLargestTableBytes, static_cast<size_t>(pool->manager.limit()) / (layout.tasks * 8))) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    if (rows_to_pass_ > 0) return pass_through(batch);
    states_.add(batch, index_.groups_of(batch));
    rows_ += batch.rows;
    const size_t bytes = index_.table.bytes() + states_.bytes();
    memory_.resize(bytes);
    if (bytes >= largest_bytes_ && index_.size() > 1) return flush_table();
    if (index_.size() < capacity_) return;

    // How often keys have repeated by now tells how many there are in all.
    constexpr double kHardlyRepeats = 1.03;
    constexpr double kReducesWell = 2;
    constexpr int64_t kRowsBetweenTrials = 1'000'000;
    const double rows_per_group = static_cast<double>(rows_) / index_.size();
    if (is_clustered()) {
      if (index_.size() >= kSmallTableGroups * 2) flush_table();
      return;
    }
    if (index_.table.is_array()) return;
    if (capacity_ == kSmallTableGroups && rows_per_group > kHardlyRepeats && rows_per_group < kReducesWell) {
      capacity_ = kLargeTableGroups;
      return;
    }
    if (rows_per_group <= kHardlyRepeats) rows_to_pass_ = kRowsBetweenTrials;
    flush_table();
  }

  /// The next morsel's keys lie beyond those of other tasks' morsels.
  void end_morsel(size_t /*morsel*/) override {
    if (index_.size() > kFewestClusteredGroups && is_clustered()) flush_table();
  }

  void finish() override {
    flush_passed();
    if (rows_ > 0) flush_table();
  }

 private:
  /// Whether the first key has only ever grown, so that the table's groups are unlikely to come again.
  bool is_clustered() {
    scattered_ = scattered_ || !ascending_range(index_.table.keys(0));
    return !scattered_;
  }

  Batch save(Batch keys) {
    states_.save(keys);
    states_ = GroupStates(layout_);
    rows_ = 0;
    return keys;
  }

  void flush_table() {
    const std::vector<uint64_t> hashes(index_.table.hashes().begin(), index_.table.hashes().end());
    saved_.add(save(index_.take_keys()), hashes);
  }

  /// Makes each row a group of its own, without looking for its key.
  void pass_through(const Batch& batch) {
    std::vector<RowIndex> ids(batch.rows);
    std::iota(ids.begin(), ids.end(), static_cast<RowIndex>(rows_));
    rows_ += batch.rows;
    states_.add(batch, {ids.data(), batch.rows, static_cast<RowIndex>(rows_)});
    passed_.push_back(first_columns(batch, layout_.key_types.size()));
    rows_to_pass_ -= batch.rows;
    if (rows_ >= size_t{kSmallTableGroups} * 2 || rows_to_pass_ <= 0 || states_.bytes() >= largest_bytes_)
      flush_passed();
  }

  void flush_passed() {
    if (!passed_.empty()) saved_.add(save(concatenate(std::exchange(passed_, {}))), {});
  }

  const AggregateLayout& layout_;
  SavedGroups& saved_;
  GroupIndex index_;
  GroupStates states_;
  Reservation memory_;
  size_t largest_bytes_;
  RowIndex capacity_ = kSmallTableGroups;
  bool scattered_ = false;
  size_t rows_ = 0;  ///< Since the last flush.
  int64_t rows_to_pass_ = 0;
  std::vector<Batch> passed_;
};

Batch merge_groups(const AggregateLayout& layout, SavedGroups::Part part, Reservation& memory) {
  GroupIndex index(layout, std::min(total_rows(part.blocks) * kArraySlotsPerRow, layout.array_limit));
  GroupStates states(layout);
  for (BlockPtr& block : part.blocks) {
    const Batch saved = part.rows_of(*std::exchange(block, nullptr));
    if (saved.rows == 0) continue;
    states.merge(saved, index.groups_of(saved));
    memory.resize(index.table.bytes() + states.bytes());
  }
  Batch result = index.take_keys();
  states.finish(result);
  return result;
}

/// An argument must not raise on a row that the function's filter leaves out.
ExprPtr guarded(const ExprPtr& argument, const ExprPtr& filter) {
  return filter ? make_case({filter}, {argument, make_literal(Value(argument->type))}, argument->type)
                : argument;
}
}  // namespace

Stream aggregate_stream(QueryContext& context, OperatorStats& stats, const Aggregate& aggregate,
                        Stream input) {
  AggregateLayout layout;
  Exprs columns;
  for (const NamedExpr& key : aggregate.keys) {
    layout.key_types.push_back(key.expr->type);
    columns.push_back(key.expr);
  }
  for (const NamedExpr& named : aggregate.aggregates) {
    const AggregateCall& call = *named.expr->as<AggregateCall>();
    AggregateFunction function = call.distinct ? with_distinct(*call.function) : *call.function;
    if (function.order_sensitive && input.sorted) input.make_serial();
    const size_t state_columns = function.make_accumulator()->save().size();
    layout.functions.push_back(
        {std::move(function), columns.size(), call.arguments.size(), call.filter != nullptr, state_columns});
    for (const ExprPtr& argument : call.arguments) columns.push_back(guarded(argument, call.filter));
    if (call.filter) columns.push_back(call.filter);
  }
  layout.array_limit =
      static_cast<size_t>(std::min<double>(input.pipelines[0].source.rows, kLargestArraySlots));
  OperatorStats arguments{.pool = stats.pool};
  add_projection(input, arguments, columns, aggregate.input->output);

  layout.tasks = context.threads();
  SavedGroups saved(context, stats, layout.key_types.size());
  run_stream(context, std::move(input), stats,
             [&] { return std::make_unique<AggregateSink>(layout, saved, stats.pool); });
  stats.nanos += arguments.nanos;
  const auto parts = std::make_shared<std::vector<SavedGroups::Part>>(saved.take());
  double rows = 0;
  for (const SavedGroups::Part& part : *parts) rows += static_cast<double>(total_rows(part.blocks));
  const auto merge = [layout = std::move(layout), parts](size_t morsel, Reservation& memory) {
    return merge_groups(layout, std::move((*parts)[morsel]), memory);
  };
  return {computed_source(context, stats, parts->size(), rows, merge), stats};
}
}  // namespace skiff
