#include <algorithm>

#include "functions/aggregate/families.h"
#include "types/decimal.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
using Counts = std::vector<int64_t>;

/// Counts the rows where no argument is null.
void count_rows(const Vectors& arguments, const Groups& groups, Counts& counts) {
  int64_t* __restrict totals = counts.data();
  Vector rows;
  rows.size = groups.rows;
  for (const VectorPtr& argument : arguments) {
    if (argument->may_have_nulls())
      rows.validity = intersect_validity(rows.validity, flatten(argument)->validity, rows.size);
  }
  if (rows.validity || !groups.are_few())
    return for_each_present(rows, [&](RowIndex row) { ++totals[groups.ids[row]]; });
  const auto sizes = groups.sizes();
  for (RowIndex group = 0; group < groups.count; ++group) totals[group] += sizes[group];
}

template <class T>
void add_by_group(const VectorPtr& values, const Groups& groups, std::vector<T>& totals) {
  const VectorPtr flat = flatten(values);
  const T* slots = flat->data<T>();
  for_each_present(
      *flat, [&, sums = totals.data(), ids = groups.ids](RowIndex row) { sums[ids[row]] += slots[row]; });
}

class Count : public Accumulator {
 public:
  void resize(RowIndex groups) override { counts_.resize(groups); }
  void add(const Vectors& arguments, const Groups& groups) override {
    count_rows(arguments, groups, counts_);
  }
  Vectors save() override { return {copy_to_vector(TypeId::kLong, counts_, counts_.size())}; }
  void merge(const Vectors& states, const Groups& groups) override {
    add_by_group(states[0], groups, counts_);
  }
  VectorPtr finish(RowIndex count) override { return copy_to_vector(TypeId::kLong, counts_, count); }
  size_t bytes() const override { return counts_.capacity() * sizeof(int64_t); }

 protected:
  Counts counts_;
};

class CountIf final : public Count {
 public:
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr flat = flatten(arguments[0]);
    for_each_present(*flat, [&](RowIndex row) { counts_[groups.ids[row]] += flat->data<int8_t>()[row]; });
  }
};

enum class Total : uint8_t { kSum, kMean };
enum class OnOverflow : uint8_t { kRaise, kNull, kWrap };

class RealSum final : public Count {
 public:
  explicit RealSum(Total total) : total_(total) {}

  void resize(RowIndex groups) override {
    Count::resize(groups);
    sums_.resize(groups);
  }
  void add(const Vectors& arguments, const Groups& groups) override {
    Count::add(arguments, groups);
    add_by_group(arguments[0], groups, sums_);
  }
  Vectors save() override { return {Count::save()[0], copy_to_vector(TypeId::kDouble, sums_, sums_.size())}; }
  void merge(const Vectors& states, const Groups& groups) override {
    Count::merge(states, groups);
    add_by_group(states[1], groups, sums_);
  }
  VectorPtr finish(RowIndex count) override {
    auto result = copy_to_vector(TypeId::kDouble, sums_, count);
    for (RowIndex group = 0; group < count; ++group) {
      if (counts_[group] == 0) {
        result->set_null(group);
      } else if (total_ == Total::kMean) {
        result->data<double>()[group] /= static_cast<double>(counts_[group]);
      }
    }
    return result;
  }
  size_t bytes() const override { return Count::bytes() * 2; }

 private:
  Total total_;
  std::vector<double> sums_;
};

/// Sums integers, intervals and decimals in 128 bits, and checks the result's range at the end.
class ExactSum final : public Count {
 public:
  ExactSum(Type input, Type result, Total total, OnOverflow on_overflow)
      : input_(std::move(input)), result_(std::move(result)), total_(total), on_overflow_(on_overflow) {}

  void resize(RowIndex groups) override {
    Count::resize(groups);
    sums_.resize(groups);
  }
  void add(const Vectors& arguments, const Groups& groups) override {
    Count::add(arguments, groups);
    add_sums(*flatten(arguments[0]), groups);
  }
  Vectors save() override {
    return {Count::save()[0], narrowest(Type::decimal(Type::kMaxPrecision, 0), sums_)};
  }
  void merge(const Vectors& states, const Groups& groups) override {
    Count::merge(states, groups);
    add_sums(*flatten(states[1]), groups);
  }
  VectorPtr finish(RowIndex count) override {
    std::vector<Int128> values(count);
    Vector present;
    present.size = count;
    for (RowIndex group = 0; group < count; ++group) {
      const auto value = counts_[group] == 0 ? std::nullopt : result_of(group);
      values[group] = value.value_or(0);
      if (!value) present.set_null(group);
    }
    auto result = narrowest(result_, values);
    result->validity = present.validity;
    return result;
  }
  size_t bytes() const override { return Count::bytes() * 3; }

 private:
  /// Stands for a sum that has left 127 bits, and stays. Adding 64-bit values can't bring it back into 38
  /// digits.
  static constexpr Int128 kOverflowed = (Int128{3} << 125) + (Int128{1} << 124);

  static bool sums_fit_64_bits(const Vector& flat) {
    constexpr int kValueBits = 46;
    if (flat.size > (RowIndex{1} << (62 - kValueBits))) return false;
    if (flat.physical != Physical::kInt64 || (flat.magnitude_bits != 0 && flat.magnitude_bits <= kValueBits))
      return true;
    const auto bounds = simd::bounds_of(flat.data<int64_t>(), flat.size);
    return bounds.min > -(int64_t{1} << kValueBits) && bounds.max < (int64_t{1} << kValueBits);
  }

  static MutableVectorPtr narrowest(const Type& type, std::span<const Int128> values) {
    const bool narrow = type.is(TypeId::kDecimal) && std::ranges::all_of(values, [](Int128 value) {
                          return value == static_cast<int64_t>(value);
                        });
    auto vector =
        make_flat(type, static_cast<RowIndex>(values.size()), narrow ? Physical::kInt64 : type.physical());
    dispatch_integer(vector->physical, [&]<class T>() {
      std::ranges::transform(values, vector->data<T>(), [](Int128 value) { return static_cast<T>(value); });
    });
    return vector;
  }

  void add_sums(const Vector& flat, const Groups& groups) {
    dispatch_integer(flat.physical, [&]<class T>() {
      const T* slots = flat.data<T>();
      Int128* sums = sums_.data();
      const RowIndex* ids = groups.ids;
      if constexpr (std::is_same_v<T, Int128>) {
        constexpr Int128 kLargest = kOverflowed - (Int128{1} << 123);
        for_each_present(flat, [&](RowIndex row) {
          Int128& sum = sums[ids[row]];
          if (sum > kLargest || slots[row] > kLargest || __builtin_add_overflow(sum, slots[row], &sum) ||
              sum > kLargest || sum < -kLargest)
            sum = kOverflowed;
        });
      } else if (!flat.validity && groups.are_few() && sums_fit_64_bits(flat)) {
        sum_few_groups(groups, sums, [slots](size_t row) { return int64_t{slots[row]}; });
      } else {
        for_each_present(flat, [&](RowIndex row) { sums[ids[row]] += slots[row]; });
      }
    });
  }

  bool fits_result(Int128 value) const {
    if (result_.is(TypeId::kDecimal)) return fits_precision(value, result_.precision());
    return result_.physical() == Physical::kInt32 ? value == static_cast<int32_t>(value)
                                                  : value == static_cast<int64_t>(value);
  }

  std::optional<Int128> result_of(RowIndex group) const {
    std::optional<Int128> value = sums_[group];
    if (total_ == Total::kMean && fits_precision(*value, Type::kMaxPrecision)) {
      value = divide_decimals(*value, counts_[group],
                              result_.is(TypeId::kDecimal) ? result_.scale() - input_.scale() : 0);
    }
    if (on_overflow_ == OnOverflow::kWrap || (value && fits_result(*value))) return value;
    if (on_overflow_ == OnOverflow::kNull) return std::nullopt;
    const bool is_interval = !result_.is_numeric();
    throw SparkError(ErrorKind::kArithmetic,
                     is_interval ? "INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION" : "ARITHMETIC_OVERFLOW",
                     str_cat("The total does not fit ", result_.sql(), ". `try_",
                             total_ == Total::kSum ? "sum" : "avg", "` gives NULL instead."));
  }

  Type input_;
  Type result_;
  Total total_;
  OnOverflow on_overflow_;
  std::vector<Int128> sums_;
};

AggregateFunction bind_total(const CallSite& call, Total total) {
  const Type& input = call.arguments[0].type;
  const bool is_try = call.name.starts_with("try_");
  const bool is_interval = input.is(TypeId::kYearMonthInterval) || input.is(TypeId::kDayTimeInterval);
  const bool is_sum = total == Total::kSum;
  std::string name = str_cat(is_try ? "try_" : "", is_sum ? "sum" : "avg");
  Type result = input;
  OnOverflow on_overflow =
      !is_try && (call.settings.ansi || is_interval) ? OnOverflow::kRaise : OnOverflow::kNull;
  if (input.is(TypeId::kDecimal)) {
    result = is_sum ? bounded_decimal(input.precision() + 10, input.scale())
                    : bounded_decimal(input.precision() + 4, input.scale() + 4);
  } else if (is_interval) {
    result = is_sum ? input : Type(input.id());
  } else if (input.is_integral() && is_sum) {
    result = TypeId::kLong;
    if (!is_try && !call.settings.ansi) on_overflow = OnOverflow::kWrap;
  } else {
    return aggregate_of<RealSum>(
        {std::move(name), {coerced_argument(call, 0, TypeId::kDouble)}, TypeId::kDouble}, total);
  }
  return aggregate_of<ExactSum>({std::move(name), {input}, result, true, call.settings.ansi ? "ansi" : ""},
                                input, result, total, on_overflow);
}

AggregateFunction bind_count(const CallSite& call) {
  Signature signature{"count", {}, TypeId::kLong, false};
  for (const Argument& argument : call.arguments) signature.argument_types.push_back(argument.type);
  return aggregate_of<Count>(std::move(signature));
}

AggregateFunction bind_count_if(const CallSite& call) {
  return aggregate_of<CountIf>(
      {"count_if", {coerced_argument(call, 0, TypeId::kBoolean)}, TypeId::kLong, false});
}
}  // namespace

void register_counts_and_sums(FunctionRegistry& registry) {
  const AggregateBinder sum = [](const CallSite& call) { return bind_total(call, Total::kSum); };
  const AggregateBinder mean = [](const CallSite& call) { return bind_total(call, Total::kMean); };
  registry.add({"count"},
               {0, FunctionEntry::kAnyNumber, "The number of rows where no argument is null.", bind_count});
  registry.add({"count_if"}, {1, 1, "The number of rows where the condition is true.", bind_count_if});
  registry.add({"sum"}, {1, 1, "The sum of the values.", sum});
  registry.add({"try_sum"}, {1, 1, "The sum of the values, or null if it overflows.", sum});
  registry.add({"avg", "mean"}, {1, 1, "The mean of the values.", mean});
  registry.add({"try_avg"}, {1, 1, "The mean of the values, or null if it overflows.", mean});
}
}  // namespace skiff
