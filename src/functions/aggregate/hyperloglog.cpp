#include <algorithm>
#include <bit>
#include <cmath>

#include "functions/aggregate/families.h"
#include "functions/aggregate/hyperloglog_bias.h"
#include "functions/hash/row_hashes.h"
#include "functions/scalar.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

// HyperLogLog++ with Spark's hash and corrections, so that the estimates are Spark's.
namespace skiff {
namespace {
constexpr int kGreatestPrecision = 28;

/// The mean bias of the six measurements nearest to the estimate.
double bias_near(double estimate, std::span<const BiasPoint> points) {
  constexpr ptrdiff_t kNeighbours = 6;
  auto low = std::ranges::lower_bound(points, estimate, {}, &BiasPoint::estimate);
  low -= std::min(low - points.begin(), kNeighbours - 1);
  auto high = low + std::min(points.end() - low, kNeighbours);
  for (; high != points.end() && std::abs(high->estimate - estimate) < std::abs(low->estimate - estimate);
       ++high)
    ++low;
  double sum = 0;
  for (auto point = low; point != high; ++point) sum += point->bias;
  return sum / static_cast<double>(high - low);
}

class HyperLogLog final : public Accumulator {
 public:
  explicit HyperLogLog(int precision) : precision_(precision) {}

  void resize(RowIndex groups) override { registers_.resize(size_t{groups} << precision_); }
  void add(const Vectors& arguments, const Groups& groups) override {
    const VectorPtr values = flatten_wide(arguments[0]);
    for_each_present(*values, [&](RowIndex row) {
      const uint64_t hash = xxhash64_of(*values, row);
      const int rank = std::countl_zero((hash << precision_) | (uint64_t{1} << (precision_ - 1))) + 1;
      char& kept = registers_of(groups.ids[row])[hash >> (64 - precision_)];
      kept = std::max(kept, static_cast<char>(rank));
    });
  }
  Vectors save() override {
    VectorBuilder states(TypeId::kBinary);
    for (RowIndex group = 0; group < registers_.size() >> precision_; ++group)
      states.append_string(std::string_view(registers_of(group)));
    return {states.finish()};
  }
  void merge(const Vectors& states, const Groups& groups) override {
    const VectorPtr flat = flatten(states[0]);
    for (RowIndex row = 0; row < groups.rows; ++row) {
      const std::span<char> kept = registers_of(groups.ids[row]);
      std::ranges::transform(kept, flat->data<StringView>()[row].view(), kept.begin(), std::ranges::max);
    }
  }
  VectorPtr finish(RowIndex count) override {
    auto result = make_flat(TypeId::kLong, count);
    for (RowIndex group = 0; group < count; ++group)
      result->data<int64_t>()[group] = std::llround(estimate(registers_of(group)));
    return result;
  }
  size_t bytes() const override { return registers_.capacity(); }

 private:
  std::span<char> registers_of(RowIndex group) {
    return std::span(registers_).subspan(size_t{group} << precision_, size_t{1} << precision_);
  }

  double estimate(std::span<const char> registers) const {
    constexpr double kSmallAlphas[] = {0.673, 0.697, 0.709};
    const auto count = static_cast<double>(registers.size());
    double inverse_sum = 0;
    for (const char rank : registers) inverse_sum += 1 / static_cast<double>(uint64_t{1} << rank);
    const double alpha =
        precision_ <= 6 ? kSmallAlphas[precision_ - kLeastPrecision] : 0.7213 / (1 + (1.079 / count));
    const double raw = alpha * count * count / inverse_sum;
    const BiasTable* table = bias_table(precision_);
    if (const auto empty = static_cast<double>(std::ranges::count(registers, 0)); empty > 0) {
      const double linear = count * std::log(count / empty);
      if ((table != nullptr && linear <= table->linear_counting_limit) || raw <= 2.5 * count) return linear;
    }
    return table != nullptr && raw < 5 * count ? raw - bias_near(raw, table->points) : raw;
  }

  int precision_;
  std::vector<char> registers_;
};

AggregateFunction bind_approx_count_distinct(const CallSite& call) {
  double deviation = 0.05;
  if (call.arguments.size() > 1) {
    constant_argument(call, 1);
    deviation = constant_as(call, 1, coerced_argument(call, 1, TypeId::kDouble)).value_or(Value()).real();
  }
  const double precision = std::ceil(2 * std::log(1.106 / deviation) / std::log(2.0));
  if (!(precision >= kLeastPrecision && precision <= kGreatestPrecision)) {
    throw_mismatch(call.name, "VALUE_OUT_OF_RANGE",
                   "the relative standard deviation must lie between 0.0001 and 0.39");
  }
  return aggregate_of<HyperLogLog>({"approx_count_distinct", types_of(call), TypeId::kLong, false},
                                   static_cast<int>(precision));
}
}  // namespace

void register_hyperloglog(FunctionRegistry& registry) {
  registry.add({"approx_count_distinct"},
               {1, 2, "An estimate of the number of distinct values.", bind_approx_count_distinct});
}
}  // namespace skiff
