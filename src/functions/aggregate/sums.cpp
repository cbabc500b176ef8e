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
    if (total_ == Total::kMean) Count::resize(groups);
    sums_.resize(groups);
    seen_.resize(groups);
  }
  void add(const Vectors& arguments, const Groups& groups) override {
    if (total_ == Total::kMean) Count::add(arguments, groups);
    add_sums(arguments[0], groups);
  }
  Vectors save() override {
    Vectors states{narrowest(Type::decimal(Type::kMaxPrecision, 0), sums_, seen_)};
    if (total_ == Total::kMean) states.insert(states.begin(), Count::save()[0]);
    return states;
  }
  void merge(const Vectors& states, const Groups& groups) override {
    if (total_ == Total::kMean) Count::merge(states, groups);
    add_sums(states.back(), groups);
  }
  VectorPtr finish(RowIndex count) override {
    const auto sums = std::span(sums_).first(count);
    const auto fits = [least = least_, greatest = greatest_](Int128 sum) {
      return sum >= least && sum <= greatest;
    };
    if (total_ == Total::kSum && (on_overflow_ == OnOverflow::kWrap || std::ranges::all_of(sums, fits)))
      return narrowest(result_, sums, seen_);
    std::vector<Int128> values(sums.begin(), sums.end());
    std::vector<uint8_t> present(seen_.begin(), seen_.begin() + count);
    for (RowIndex group = 0; group < count; ++group) {
      if (present[group] == 0) continue;
      const bool sum_fits = result_.is(TypeId::kDecimal) ? fits_precision(values[group], Type::kMaxPrecision)
                                                         : fits(values[group]);
      if (total_ == Total::kMean && sum_fits) {
        const int shift = result_.is(TypeId::kDecimal) ? result_.scale() - input_.scale() : 0;
        values[group] = divide_decimals(values[group], counts_[group], shift).value_or(kOverflowed);
      }
      if (fits(values[group])) continue;
      if (on_overflow_ == OnOverflow::kRaise) raise_overflow();
      values[group] = present[group] = 0;
    }
    return narrowest(result_, values, present);
  }
  size_t bytes() const override { return Count::bytes() + (sums_.capacity() * (sizeof(Int128) + 1)); }

 private:
  /// Stands for a sum that has left 127 bits, and stays. Adding 64-bit values can't bring it back into 38
  /// digits.
  static constexpr Int128 kOverflowed = (Int128{3} << 125) + (Int128{1} << 124);

  static Int128 greatest_of(const Type& type) {
    if (type.is(TypeId::kDecimal)) return kPowersOfTen[type.precision()] - 1;
    return type.physical() == Physical::kInt32 ? INT32_MAX : INT64_MAX;
  }

  static bool sums_fit_64_bits(const Vector& values) {
    constexpr int kValueBits = 46;
    const Vector& flat = values.flat();
    if (values.size > (RowIndex{1} << (62 - kValueBits)) || flat.physical == Physical::kInt128) return false;
    if (flat.physical != Physical::kInt64 || (flat.magnitude_bits != 0 && flat.magnitude_bits <= kValueBits))
      return true;
    if (flat.size > values.size * 2) return false;
    const auto bounds = simd::bounds_of(flat.data<int64_t>(), flat.size);
    return bounds.min > -(int64_t{1} << kValueBits) && bounds.max < (int64_t{1} << kValueBits);
  }

  static VectorPtr narrowest(const Type& type, std::span<const Int128> values,
                             const std::vector<uint8_t>& present) {
    const bool narrow = type.is(TypeId::kDecimal) && std::ranges::all_of(values, [](Int128 value) {
                          return value == static_cast<int64_t>(value);
                        });
    auto vector =
        make_flat(type, static_cast<RowIndex>(values.size()), narrow ? Physical::kInt64 : type.physical());
    dispatch_integer(vector->physical, [&]<class T>() {
      std::ranges::transform(values, vector->data<T>(), [](Int128 value) { return static_cast<T>(value); });
    });
    const bool has_nulls = !values.empty() && std::memchr(present.data(), 0, values.size()) != nullptr;
    for (RowIndex group = 0; has_nulls && group < vector->size; ++group) {
      if (present[group] == 0) vector->set_null(group);
    }
    return vector;
  }

  void add_to_few(const Vector& values, const Groups& groups) {
    dispatch_integer(values.physical, [&]<class T>() {
      const T* slots = values.flat().data<T>();
      const RowIndex* codes = values.values.as<RowIndex>();
      if (values.is_flat())
        return sum_few_groups(groups, sums_.data(),
                              [=](size_t row) { return static_cast<int64_t>(slots[row]); });
      sum_few_groups(groups, sums_.data(),
                     [=](size_t row) { return static_cast<int64_t>(slots[codes[row]]); });
    });
    if (std::ranges::all_of(seen_, std::identity())) return;
    for (RowIndex group = 0; group < groups.count; ++group)
      seen_[group] |= static_cast<uint8_t>(groups.sizes()[group] > 0);
  }

  void add_sums(const VectorPtr& values, const Groups& groups) {
    if (groups.are_few() && !values->is_constant() && !values->may_have_nulls() && sums_fit_64_bits(*values))
      return add_to_few(*values, groups);
    const VectorPtr flat = flatten(values);
    dispatch_integer(flat->physical, [&]<class T>() {
      for_each_present(*flat, [slots = flat->data<T>(), sums = sums_.data(), seen = seen_.data(),
                               ids = groups.ids](RowIndex row) {
        const RowIndex group = ids[row];
        Int128& sum = sums[group];
        if constexpr (std::is_same_v<T, Int128>) {
          constexpr Int128 kLargest = kOverflowed - (Int128{1} << 123);
          if (sum > kLargest || slots[row] > kLargest || __builtin_add_overflow(sum, slots[row], &sum) ||
              sum > kLargest || sum < -kLargest)
            sum = kOverflowed;
        } else {
          sum += slots[row];
        }
        seen[group] = 1;
      });
    });
  }

  [[noreturn]] void raise_overflow() const {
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
  Int128 greatest_ = greatest_of(result_);
  Int128 least_ = -greatest_ - (result_.is(TypeId::kDecimal) ? 0 : 1);
  std::vector<Int128> sums_;
  std::vector<uint8_t> seen_;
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
    // Spark takes a timestamp as its seconds.
    const Type real =
        input.is(TypeId::kTimestamp) ? TypeId::kDouble : coerced_argument(call, 0, TypeId::kDouble);
    return aggregate_of<RealSum>({std::move(name), {real}, real}, total);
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
  registry.add({"regr_count"}, {2, 2, "The number of pairs without a null.", bind_count});
  registry.add({"count_if"}, {1, 1, "The number of rows where the condition is true.", bind_count_if});
  registry.add({"sum"}, {1, 1, "The sum of the values.", sum});
  registry.add({"try_sum"}, {1, 1, "The sum of the values, or null if it overflows.", sum});
  registry.add({"avg", "mean"}, {1, 1, "The mean of the values.", mean});
  registry.add({"try_avg"}, {1, 1, "The mean of the values, or null if it overflows.", mean});
}
}  // namespace skiff
