#include "exec/aggregate.h"

#include <algorithm>
#include <numeric>

#include "eval/predicates.h"
#include "exec/materialize.h"
#include "exec/row_operators.h"
#include "functions/aggregate/accumulator.h"
#include "functions/aggregate/collectors.h"
#include "plan/expressions.h"
#include "vector/compare.h"
#include "vector/key_table.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr int kPartitionBits = 6;
constexpr size_t kPartitions = size_t{1} << kPartitionBits;
/// The groups of a table that stays in the L2 cache, and of one that stays in L3.
constexpr RowIndex kSmallTableGroups = 28'000;
constexpr RowIndex kLargeTableGroups = 500'000;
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

/// Saved groups from all tasks. A task's own stay in order, for the functions that depend on it.
class SavedGroups {
 public:
  SavedGroups(QueryContext& context, OperatorStats& stats, AggregateLayout aggregate_layout)
      : layout(std::move(aggregate_layout)), context_(context), stats_(stats), partitions_(kPartitions) {}

  /// `hashes` may be empty.
  void add_partitioned(const Batch& saved, std::span<const uint64_t> hashes) {
    std::vector<uint64_t> computed(hashes.empty() ? saved.rows : 0);
    for (size_t key = 0; hashes.empty() && key < layout.key_types.size(); ++key)
      hash_rows(*saved.columns[key], computed.data(), key == 0);
    std::vector<RowIndex> partition_of(saved.rows);
    std::ranges::transform(hashes.empty() ? computed : hashes, partition_of.begin(),
                           [](uint64_t hash) { return hash >> (64 - kPartitionBits); });
    Blocks blocks;
    for (const Batch& part : scatter(saved, partition_of.data(), kPartitions))
      blocks.push_back(part.rows > 0 ? make_block(context_, stats_, part) : nullptr);
    const std::scoped_lock lock(mutex_);
    partitioned_ = true;
    for (size_t i = 0; i < kPartitions; ++i) {
      if (blocks[i]) partitions_[i].push_back(std::move(blocks[i]));
    }
  }

  void add_whole(const Batch& saved) {
    BlockPtr block = make_block(context_, stats_, saved);
    const std::scoped_lock lock(mutex_);
    whole_.push_back(std::move(block));
  }

  /// After the last task: blocks such that each group lies in one list.
  std::vector<Blocks> take() {
    if (!partitioned_) return {std::move(whole_)};
    for (const BlockPtr& block : whole_) add_partitioned(block->load(), {});
    return std::move(partitions_);
  }

  const AggregateLayout layout;

 private:
  QueryContext& context_;
  OperatorStats& stats_;
  std::mutex mutex_;
  std::vector<Blocks> partitions_;
  bool partitioned_ = false;
  Blocks whole_;
};

class AggregateSink final : public Sink {
 public:
  AggregateSink(SavedGroups& saved, MemoryPoolPtr pool)
      : saved_(saved),
        index_(saved.layout, saved.layout.array_limit),
        states_(saved.layout),
        memory_(std::move(pool)) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    if (rows_to_pass_ > 0) return pass_through(batch);
    states_.add(batch, index_.groups_of(batch));
    rows_ += batch.rows;
    const size_t bytes = index_.table.bytes() + states_.bytes();
    memory_.resize(bytes);
    if ((index_.size() < capacity_ || index_.table.is_array()) &&
        (bytes < kLargestTableBytes || index_.size() < 2))
      return;

    // How often keys have repeated by now tells how many there are in all.
    constexpr double kHardlyRepeats = 1.03;
    constexpr double kReducesWell = 2;
    constexpr int64_t kRowsBetweenTrials = 1'000'000;
    const double rows_per_group = static_cast<double>(rows_) / index_.size();
    if (capacity_ == kSmallTableGroups && rows_per_group > kHardlyRepeats && rows_per_group < kReducesWell &&
        bytes < kLargestTableBytes) {
      capacity_ = kLargeTableGroups;
      return;
    }
    if (rows_per_group <= kHardlyRepeats) rows_to_pass_ = kRowsBetweenTrials;
    flush_table();
  }

  void finish() override {
    constexpr RowIndex kFewToMerge = 8192;
    flush_passed();
    if (index_.size() > kFewToMerge) return flush_table();
    if (rows_ > 0) saved_.add_whole(save(index_.take_keys()));
  }

 private:
  Batch save(Batch keys) {
    states_.save(keys);
    states_ = GroupStates(saved_.layout);
    rows_ = 0;
    return keys;
  }

  void flush_table() {
    const std::vector<uint64_t> hashes(index_.table.hashes().begin(), index_.table.hashes().end());
    saved_.add_partitioned(save(index_.take_keys()), hashes);
  }

  /// Makes each row a group of its own, without looking for its key.
  void pass_through(const Batch& batch) {
    std::vector<RowIndex> ids(batch.rows);
    std::iota(ids.begin(), ids.end(), static_cast<RowIndex>(rows_));
    rows_ += batch.rows;
    states_.add(batch, {ids.data(), batch.rows, static_cast<RowIndex>(rows_)});
    passed_.push_back(first_columns(batch, saved_.layout.key_types.size()));
    rows_to_pass_ -= batch.rows;
    if (rows_ >= kSmallTableGroups * 2 || rows_to_pass_ <= 0 || states_.bytes() >= kLargestTableBytes)
      flush_passed();
  }

  void flush_passed() {
    if (!passed_.empty()) saved_.add_partitioned(save(concatenate(std::exchange(passed_, {}))), {});
  }

  SavedGroups& saved_;
  GroupIndex index_;
  GroupStates states_;
  Reservation memory_;
  RowIndex capacity_ = kSmallTableGroups;
  size_t rows_ = 0;  ///< Since the last flush.
  int64_t rows_to_pass_ = 0;
  std::vector<Batch> passed_;
};

Batch merge_groups(const AggregateLayout& layout, Blocks blocks, Reservation& memory) {
  GroupIndex index(layout, total_rows(blocks) * kArraySlotsPerRow);
  GroupStates states(layout);
  for (BlockPtr& block : blocks) {
    const Batch saved = std::exchange(block, nullptr)->load();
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

  const auto saved = std::make_shared<SavedGroups>(context, stats, std::move(layout));
  run_stream(context, std::move(input), stats,
             [&] { return std::make_unique<AggregateSink>(*saved, stats.pool); });
  stats.nanos += arguments.nanos;
  const auto partitions = std::make_shared<std::vector<Blocks>>(saved->take());
  double rows = 0;
  for (const Blocks& blocks : *partitions) rows += static_cast<double>(total_rows(blocks));
  const auto merge = [saved, partitions](size_t morsel, Reservation& memory) {
    return merge_groups(saved->layout, std::move((*partitions)[morsel]), memory);
  };
  return {computed_source(context, stats, partitions->size(), rows, merge), stats};
}
}  // namespace skiff
