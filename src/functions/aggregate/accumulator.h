#pragma once
#include <span>
#include <vector>

#include "vector/vector.h"

namespace skiff {
/// Says which group each row of a batch belongs to.
class Groups {
 public:
  /// Up to this many groups, summing a batch into local counters first is the faster way.
  static constexpr RowIndex kFew = 256;

  /// Every id is below `count`.
  Groups(const RowIndex* ids, RowIndex rows, RowIndex count) : ids(ids), rows(rows), count(count) {}

  /// Whether work for each group costs little against work for each row.
  bool are_few() const { return count <= kFew && count * 8 <= rows; }
  /// The rows of each group, counted once for all the aggregates of a batch. Requires: `are_few()`.
  std::span<const int64_t> sizes() const;

  const RowIndex* ids;
  RowIndex rows;
  RowIndex count;

 private:
  mutable std::vector<int64_t> sizes_;
};

using Vectors = std::vector<VectorPtr>;

/// Makes one group's result from the elements of its saved lists, which come in ascending order. It keeps
/// little of them, so the group need not fit in memory.
class SortedFold {
 public:
  virtual ~SortedFold() = default;
  /// A vector of any encoding for each list of the state.
  virtual void add(const Batch& elements) = 0;
  virtual VectorPtr finish() = 0;
};

/// The state of one aggregate function for many groups. One thread at a time.
class Accumulator {
 public:
  virtual ~Accumulator() = default;
  /// Adds empty groups, up to `groups` in all.
  virtual void resize(RowIndex groups) = 0;
  /// The arguments may have any encoding. Their memory is not kept.
  virtual void add(const Vectors& arguments, const Groups& groups) = 0;
  /// Every group's state as ordinary columns, which can be partitioned, spilled or sent.
  virtual Vectors save() = 0;
  /// Takes in rows of what `save` gave, which stand for later input.
  virtual void merge(const Vectors& states, const Groups& groups) = 0;
  /// The result of the first `count` groups. More may be added afterwards.
  virtual VectorPtr finish(RowIndex count) = 0;
  virtual size_t bytes() const = 0;
  /// Null unless the state is lists of one length that can be folded so. `count` is how many elements will
  /// come.
  virtual std::unique_ptr<SortedFold> sorted_fold(int64_t /*count*/) const { return nullptr; }
};

/// Calls `visit(row)` for each row of a flat vector that is not null.
template <class Visit>
void for_each_present(const Vector& flat, const Visit& visit) {
  const RowIndex rows = flat.size;
  if (!flat.validity) {
    for (RowIndex row = 0; row < rows; ++row) visit(row);
    return;
  }
  for (RowIndex row = 0; row < rows; ++row) {
    if (!flat.is_null(row)) visit(row);
  }
}

/// Adds `value_of(row)` to `totals[group]`. Neighbouring rows use different counters, so that they don't wait
/// on each other. Requires: `groups.are_few()`, and the sums fit 64 bits.
template <class Total, class ValueOf>
void sum_few_groups(const Groups& groups, Total* totals, const ValueOf& value_of) {
  constexpr RowIndex kLanes = 4;
  const RowIndex rows = groups.rows;
  if (groups.count == 1) {
    int64_t sum = 0;
    for (RowIndex row = 0; row < rows; ++row) sum += value_of(row);
    totals[0] += sum;
    return;
  }
  int64_t sums[Groups::kFew][kLanes];
  std::memset(sums, 0, groups.count * sizeof(sums[0]));
  const RowIndex* ids = groups.ids;
  size_t row = 0;
  for (; row + kLanes <= rows; row += kLanes) {
    for (RowIndex lane = 0; lane < kLanes; ++lane) sums[ids[row + lane]][lane] += value_of(row + lane);
  }
  for (; row < rows; ++row) sums[ids[row]][0] += value_of(row);
  for (RowIndex group = 0; group < groups.count; ++group) {
    for (const int64_t sum : sums[group]) totals[group] += sum;
  }
}

/// A flat vector of `type` with a copy of the first `count` slots.
template <class T>
MutableVectorPtr copy_to_vector(const Type& type, const std::vector<T>& slots, size_t count) {
  auto vector = make_flat(type, static_cast<RowIndex>(count));
  if (count > 0) std::memcpy(vector->values.as(), slots.data(), count * sizeof(T));
  return vector;
}
}  // namespace skiff
