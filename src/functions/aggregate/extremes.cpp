#include <algorithm>
#include <numeric>
#include <utility>

#include "functions/aggregate/families.h"
#include "functions/scalar.h"
#include "vector/builder.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

// The aggregates whose state is one value of the input's type.
namespace skiff {
namespace {
enum class FoldOp : uint8_t { kMin, kMax, kAnd, kOr, kXor };

template <class T>
class Fold final : public Accumulator {
 public:
  Fold(Type type, FoldOp op) : type_(std::move(type)), op_(op) {}

  void resize(RowIndex groups) override {
    values_.resize(groups);
    seen_.resize(groups);
  }
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr flat = flatten_wide(arguments[0]);
    if (op_ == FoldOp::kMin)
      fold(*flat, groups, [](T kept, T next) { return less(next, kept) ? next : kept; });
    if (op_ == FoldOp::kMax)
      fold(*flat, groups, [](T kept, T next) { return less(kept, next) ? next : kept; });
    if constexpr (!std::is_floating_point_v<T>) {
      if (op_ == FoldOp::kAnd) fold(*flat, groups, std::bit_and<T>());
      if (op_ == FoldOp::kOr) fold(*flat, groups, std::bit_or<T>());
      if (op_ == FoldOp::kXor) fold(*flat, groups, std::bit_xor<T>());
    }
  }
  Vectors save() override { return {finish(static_cast<RowIndex>(values_.size()))}; }
  void merge(const Vectors& states, const Groups& groups) override { add(states, groups); }
  VectorPtr finish(RowIndex count) override {
    auto result = copy_to_vector(type_, values_, count);
    for (RowIndex group = 0; group < count; ++group) {
      if (seen_[group] == 0) result->set_null(group);
    }
    return result;
  }
  size_t bytes() const override { return values_.capacity() * (sizeof(T) + 1); }

 private:
  static bool less(T left, T right) {
    if constexpr (std::is_floating_point_v<T>) return compare_reals(left, right) < 0;
    return left < right;
  }

  template <class Combine>
  void fold(const Vector& flat, const Groups& groups, const Combine& combine) {
    if (groups.count == 1 && seen_[0] != 0 && !flat.validity) {
      values_[0] = std::accumulate(flat.data<T>(), flat.data<T>() + flat.size, values_[0], combine);
      return;
    }
    if (groups.are_few() && op_ != FoldOp::kXor && !std::ranges::contains(seen_, 0)) {
      // A least or greatest value seldom changes, and a row that stores nothing holds up no other.
      for_each_present(flat,
                       [&, slots = flat.data<T>(), ids = groups.ids, values = values_.data()](RowIndex row) {
                         const T next = combine(values[ids[row]], slots[row]);
                         if (std::memcmp(&next, &values[ids[row]], sizeof(T)) != 0) [[unlikely]]
                           values[ids[row]] = next;
                       });
      return;
    }
    for_each_present(flat, [&, slots = flat.data<T>(), ids = groups.ids, values = values_.data(),
                            seen = seen_.data()](RowIndex row) {
      const RowIndex group = ids[row];
      values[group] = seen[group] != 0 ? combine(values[group], slots[row]) : slots[row];
      seen[group] = 1;
    });
  }

  Type type_;
  FoldOp op_;
  std::vector<T> values_;
  std::vector<uint8_t> seen_;
};

enum class Choice : uint8_t { kFirst, kLast, kLeast, kGreatest };

/// Keeps one row of the arguments for each group. The last argument decides, and the first is the result.
class ChosenRow final : public Accumulator {
 public:
  ChosenRow(const std::vector<Type>& types, Choice choice, bool skip_nulls)
      : choice_(choice), skip_nulls_(skip_nulls) {
    for (const Type& type : types) stored_.emplace_back(type);
  }

  void resize(RowIndex groups) override {
    rows_.resize(groups, kNoRow);
    candidates_.resize(groups, kNoRow);
  }
  void add(const Vectors& arguments, const Groups& groups) override { offer(arguments, groups, nullptr); }
  Vectors save() override {
    Vectors states;
    for (VectorBuilder& column : stored_) states.push_back(compact(take_or_null(column.current(), rows_)));
    auto present = make_flat(TypeId::kBoolean, static_cast<RowIndex>(rows_.size()));
    std::ranges::transform(rows_, present->data<int8_t>(), [](RowIndex row) { return row != kNoRow; });
    states.push_back(std::move(present));
    return states;
  }
  void merge(const Vectors& states, const Groups& groups) override {
    const VectorPtr present = flatten(states.back());
    offer(states, groups, present->data<int8_t>());
  }
  VectorPtr finish(RowIndex count) override {
    return compact(take_or_null(stored_[0].current(), {rows_.data(), count}));
  }
  size_t bytes() const override {
    size_t bytes = rows_.capacity() * 2 * sizeof(RowIndex);
    for (const VectorBuilder& column : stored_) bytes += column.bytes();
    return bytes;
  }

 private:
  /// A later row wins a tie, as in Spark's `min_by`.
  bool replaces(const Vector& next, RowIndex next_row, const Vector& kept, RowIndex kept_row) const {
    if (choice_ == Choice::kFirst || choice_ == Choice::kLast) return choice_ == Choice::kLast;
    const int order = compare_rows(next, next_row, kept, kept_row);
    return choice_ == Choice::kLeast ? order <= 0 : order >= 0;
  }

  void offer(const Vectors& columns, const Groups& groups, const int8_t* present) {
    const Vector& key = *columns[stored_.size() - 1];
    std::vector<RowIndex> touched;
    for (RowIndex row = 0; row < groups.rows; ++row) {
      if ((present != nullptr && present[row] == 0) || (skip_nulls_ && key.flat().is_null(key.flat_row(row))))
        continue;
      RowIndex& candidate = candidates_[groups.ids[row]];
      if (candidate == kNoRow) touched.push_back(groups.ids[row]);
      if (candidate == kNoRow || replaces(key, row, key, candidate)) candidate = row;
    }
    std::vector<RowIndex> winners;
    const Vector& kept = stored_.back().current();
    for (const RowIndex group : touched) {
      const RowIndex row = std::exchange(candidates_[group], kNoRow);
      if (rows_[group] != kNoRow && !replaces(key, row, kept, rows_[group])) continue;
      rows_[group] = kept.size + static_cast<RowIndex>(winners.size());
      winners.push_back(row);
    }
    for (size_t i = 0; i < stored_.size(); ++i) stored_[i].append_rows(*columns[i], winners);
    if (stored_[0].size() > (rows_.size() * 2) + 1024) drop_replaced_rows();
  }

  void drop_replaced_rows() {
    std::vector<RowIndex> live;
    for (RowIndex& row : rows_) {
      if (row != kNoRow) live.push_back(std::exchange(row, static_cast<RowIndex>(live.size())));
    }
    for (VectorBuilder& column : stored_) {
      const VectorPtr all = column.finish();
      column = VectorBuilder(all->type);
      column.append_rows(*all, live);
    }
  }

  Choice choice_;
  bool skip_nulls_;
  std::vector<VectorBuilder> stored_;
  std::vector<RowIndex> rows_;        ///< Each group's row of `stored_`.
  std::vector<RowIndex> candidates_;  ///< Each group's best row of the batch at hand.
};

AggregateFunction fold_function(std::string_view name, const Type& type, FoldOp op) {
  AggregateFunction function = dispatch_number(type.physical(), [&]<class T>() {
    return aggregate_of<Fold<T>>({std::string(name), {type}, type}, type, op);
  });
  function.ignores_duplicates = op != FoldOp::kXor;
  return function;
}

AggregateFunction bind_extreme(const CallSite& call) {
  if (call.arguments.size() == 3) return bind_extremes_by(call);
  const bool least = call.name.starts_with("min");
  const Type& key = call.arguments.back().type;
  require_orderable(call.name, key);
  if (call.arguments.size() == 1 && key.physical() < Physical::kString) {
    return fold_function(call.name, key, least ? FoldOp::kMin : FoldOp::kMax);
  }
  const std::vector<Type> types = types_of(call);
  auto function = aggregate_of<ChosenRow>({std::string(call.name), types, types[0]}, types,
                                          least ? Choice::kLeast : Choice::kGreatest, true);
  function.ignores_duplicates = true;
  return function;
}

AggregateFunction bind_by_place(const CallSite& call) {
  const bool last = call.name.starts_with("last");
  std::vector<Type> types{call.arguments[0].type};
  Signature signature{last ? "last" : "first", types, types[0]};
  bool skip_nulls = call.ignore_nulls;
  if (call.arguments.size() > 1) {
    if (!call.arguments[1].type.is(TypeId::kBoolean)) throw_unexpected_type(call, 1, "BOOLEAN");
    skip_nulls = skip_nulls || constant_argument(call, 1).is_true();
    signature.argument_types.emplace_back(TypeId::kBoolean);
  }
  signature.variant = skip_nulls ? "ignore nulls" : "";
  auto function =
      aggregate_of<ChosenRow>(std::move(signature), types, last ? Choice::kLast : Choice::kFirst, skip_nulls);
  function.order_sensitive = true;
  return function;
}

AggregateBinder logical(std::string_view name, FoldOp op) {
  return [=](const CallSite& call) {
    return fold_function(name, coerced_argument(call, 0, TypeId::kBoolean), op);
  };
}

AggregateBinder bitwise(FoldOp op) {
  return [=](const CallSite& call) {
    const Type& type = call.arguments[0].type;
    if (!type.is_integral() && !type.is(TypeId::kNull)) throw_unexpected_type(call, 0, "INTEGRAL");
    return fold_function(call.name, type.is_integral() ? type : TypeId::kInt, op);
  };
}
}  // namespace

void register_extremes(FunctionRegistry& registry) {
  registry.add({"min"}, {1, 1, "The least value.", bind_extreme});
  registry.add({"max"}, {1, 1, "The greatest value.", bind_extreme});
  registry.add({"min_by"},
               {2, 3, "The first argument in the row, or k rows, where the second is least.", bind_extreme});
  registry.add({"max_by"}, {2, 3, "The first argument in the row, or k rows, where the second is greatest.",
                            bind_extreme});
  registry.add({"first", "first_value"}, {1, 2, "The first value, skipping nulls if asked.", bind_by_place});
  registry.add({"last", "last_value"}, {1, 2, "The last value, skipping nulls if asked.", bind_by_place});
  registry.add({"any_value"}, {1, 2, "Some value of the group, skipping nulls if asked.", bind_by_place});
  registry.add({"bool_and", "every"},
               {1, 1, "Whether all values are true.", logical("bool_and", FoldOp::kAnd)});
  registry.add({"bool_or", "any", "some"},
               {1, 1, "Whether some value is true.", logical("bool_or", FoldOp::kOr)});
  registry.add({"bit_and"}, {1, 1, "The bitwise AND of the values.", bitwise(FoldOp::kAnd)});
  registry.add({"bit_or"}, {1, 1, "The bitwise OR of the values.", bitwise(FoldOp::kOr)});
  registry.add({"bit_xor"}, {1, 1, "The bitwise XOR of the values.", bitwise(FoldOp::kXor)});
}
}  // namespace skiff
