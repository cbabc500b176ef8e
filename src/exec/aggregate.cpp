#include "exec/aggregate.h"

#include <algorithm>
#include <numeric>

#include "exec/key_codes.h"
#include "exec/merge_groups.h"
#include "exec/row_operators.h"
#include "functions/aggregate/collectors.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "types/collation.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// The groups of a table that stays in the L2 cache, and of one that stays in L3.
constexpr RowIndex kSmallTableGroups = 28'000;
constexpr RowIndex kLargeTableGroups = 500'000;
constexpr RowIndex kFewestClusteredGroups = 256;
constexpr size_t kLargestTableBytes = size_t{64} << 20;
constexpr size_t kLargestArraySlots = size_t{1} << 21;

class AggregateSink final : public Sink {
 public:
  AggregateSink(const QueryContext& context, const AggregateLayout& layout, SavedGroups& saved,
                const MemoryPoolPtr& pool)
      : context_(context),
        layout_(layout),
        saved_(saved),
        index_(layout, layout.array_limit),
        states_(layout),
        memory_(pool) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    if (rows_to_pass_ > 0) return pass_through(batch);
    states_.add(batch, index_.groups_of(batch));
    rows_ += batch.rows;
    if (reserve(index_.table.bytes() + states_.bytes())) return flush_table(/*frees=*/true);
    if (index_.size() < capacity_ * scale()) return;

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
    if (rows_per_group <= kHardlyRepeats) rows_to_pass_ = kRowsBetweenTrials * scale();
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
  /// Returns whether that is too much. Saving takes as much again, and so does a table that grows.
  bool reserve(size_t bytes) {
    memory_.resize(bytes * 2);
    const bool cramped = context_.options().force_spill && rows_ > size_t{context_.options().batch_rows} * 4;
    return cramped || bytes >= std::min(kLargestTableBytes, (context_.task_bytes() + bytes) / 2);
  }

  /// Tables get larger as more are saved, or their blocks would be too many.
  RowIndex scale() const { return 1 + (saves_ / 64); }

  /// Whether the first key has only ever grown, so that the table's groups are unlikely to come again.
  bool is_clustered() {
    scattered_ = scattered_ || !ascending_range(index_.table.keys(0));
    return !scattered_;
  }

  Batch save(Batch keys) {
    states_.save(keys);
    states_ = GroupStates(layout_);
    rows_ = 0;
    ++saves_;
    return keys;
  }

  void flush_table(bool frees = false) {
    const std::vector<uint64_t> hashes(index_.table.hashes().begin(), index_.table.hashes().end());
    saved_.add(save(index_.take_keys()), hashes);
    if (frees) index_ = GroupIndex(layout_, layout_.array_limit);
  }

  /// Makes each row a group of its own, without looking for its key.
  void pass_through(const Batch& batch) {
    std::vector<RowIndex> ids(batch.rows);
    std::iota(ids.begin(), ids.end(), static_cast<RowIndex>(rows_));
    rows_ += batch.rows;
    states_.add(batch, {ids.data(), batch.rows, static_cast<RowIndex>(rows_)});
    // A few selected rows would keep all that they were selected from.
    Batch& keys = passed_.emplace_back(first_columns(batch, layout_.key_types.size()));
    for (VectorPtr& key : keys.columns)
      key = batch.rows < kSmallTableGroups / 16 ? compact(key) : flatten(key);
    passed_bytes_ += byte_size(keys);
    rows_to_pass_ -= batch.rows;
    if (reserve(passed_bytes_ + states_.bytes()) || rows_ >= size_t{kSmallTableGroups} * 2 * scale() ||
        rows_to_pass_ <= 0)
      flush_passed();
  }

  void flush_passed() {
    passed_bytes_ = 0;
    if (passed_.empty()) return;
    Batch keys = concatenate(std::exchange(passed_, {}));
    saved_.add(save(std::move(keys)), {});
  }

  const QueryContext& context_;
  const AggregateLayout& layout_;
  SavedGroups& saved_;
  GroupIndex index_;
  GroupStates states_;
  Reservation memory_;
  RowIndex saves_ = 0;
  RowIndex capacity_ = kSmallTableGroups;
  bool scattered_ = false;
  size_t rows_ = 0;  ///< Since the last flush.
  int64_t rows_to_pass_ = 0;
  std::vector<Batch> passed_;
  size_t passed_bytes_ = 0;
};

using CodedKeys = std::vector<std::pair<size_t, std::shared_ptr<KeyCodes>>>;

void add_recoding(Stream& stream, OperatorStats& stats, const CodedKeys& keys,
                  VectorPtr (KeyCodes::*recode)(const VectorPtr&)) {
  if (keys.empty()) return;
  stream.add_map(stats, [keys, recode](Batch batch) {
    for (const auto& [position, codes] : keys)
      batch.columns[position] = std::invoke(recode, codes, batch.columns[position]);
    return batch;
  });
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
  CodedKeys coded;
  for (const NamedExpr& key : aggregate.keys) {
    const Type& type = key.expr->type;
    const Attributes read = free_columns(key.expr);
    const bool codes = type.physical() == Physical::kString && !is_collated(type) && read.size() == 1 &&
                       input.repetitive.contains(read[0].id) && is_deterministic(key.expr);
    if (codes) coded.emplace_back(columns.size(), std::make_shared<KeyCodes>(type));
    layout.key_types.push_back(codes ? TypeId::kInt : type);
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
  double input_rows = 0;
  for (const Pipeline& pipeline : input.pipelines) input_rows += pipeline.source.rows;
  const size_t affordable_slots = std::min(context.task_bytes() / 16, kLargestArraySlots);
  layout.array_limit = static_cast<size_t>(std::min(input_rows, static_cast<double>(affordable_slots)));
  OperatorStats arguments{.pool = stats.pool};
  add_projection(input, arguments, columns, aggregate.input->output);
  add_recoding(input, arguments, coded, &KeyCodes::encode);

  SavedGroups saved(context, stats, layout.key_types.size());
  run_stream(context, std::move(input), stats,
             [&] { return std::make_unique<AggregateSink>(context, layout, saved, stats.pool); });
  stats.nanos += arguments.nanos;
  Stream stream = merged_groups(context, stats, std::move(layout), saved.take());
  add_recoding(stream, stats, coded, &KeyCodes::decode);
  for (const auto& [position, codes] : coded) stream.repetitive.insert(aggregate.keys[position].column.id);
  return stream;
}
}  // namespace skiff
