#pragma once
#include "functions/aggregate/accumulator.h"
#include "functions/function.h"
#include "vector/key_table.h"

// The table of an aggregation.
namespace skiff {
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
  explicit GroupStates(const AggregateLayout& layout);

  void add(const Batch& input, const Groups& groups);
  /// `saved` has the keys, then what `save` gave.
  void merge(const Batch& saved, const Groups& groups);
  /// These two add their columns to the groups' keys.
  void save(Batch& keys);
  void finish(Batch& keys);
  size_t bytes() const;

 private:
  void resize(RowIndex groups);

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
}  // namespace skiff
