#include <bit>
#include <cmath>

#include "functions/aggregate/group_state.h"
#include "functions/hash/java_random.h"
#include "functions/hash/murmur3.h"
#include "functions/sketch/family.h"

namespace skiff {
namespace {
using enum TypeId;

/// Its result is what org.apache.spark.util.sketch.CountMinSketch reads.
class CountMin final : public GroupState {
 public:
  CountMin(int32_t depth, int32_t width, int32_t seed)
      : width_(width), counts_((int64_t{depth} * width) + 1) {
    JavaRandom random(seed);
    while (std::ssize(factors_) < depth) factors_.push_back(random.bits(31) % INT32_MAX);
  }

  void add(const Row& row) override {
    const bool text = row[0].vector->physical == Physical::kString;
    const uint32_t first = text ? Murmur3::of_bytes(row[0].text(), 0) : 0;
    const uint32_t second = text ? Murmur3::of_bytes(row[0].text(), first) : 0;
    for (uint32_t i = 0; i < factors_.size(); ++i) {
      const uint64_t product = text ? 0 : factors_[i] * row[0].slot<uint64_t>();
      const auto hash =
          static_cast<int32_t>(text ? first + (i * second) : (product + (product >> 32)) & INT32_MAX);
      ++counts_[(int64_t{i} * width_) + std::abs(hash % width_)];
    }
    ++counts_.back();
  }
  std::string save() override {
    std::string saved;
    put_all(saved, counts_);
    return saved;
  }
  void merge(std::string_view saved) override {
    StateReader reader(saved);
    for (int64_t& count : counts_) count += reader.next<int64_t>();
  }
  void finish(VectorBuilder& out) override {
    std::string result;
    put_bytes(result, std::byteswap(int32_t{1}), std::byteswap(counts_.back()),
              std::byteswap(static_cast<int32_t>(factors_.size())), std::byteswap(width_));
    for (const uint64_t factor : factors_) put_bytes(result, std::byteswap(factor));
    for (size_t i = 0; i + 1 < counts_.size(); ++i) put_bytes(result, std::byteswap(counts_[i]));
    out.append_string(result);
  }
  size_t bytes() const override { return counts_.size() * sizeof(int64_t); }

 private:
  int32_t width_;
  std::vector<uint64_t> factors_;
  std::vector<int64_t> counts_;  ///< A row for each factor, then the total.
};

AggregateFunction bind_count_min(const CallSite& call) {
  const Type& input = type_of(call, 0);
  if (!input.is_integral() && !input.is(kString) && !input.is(kBinary))
    throw_unexpected_type(call, 0, "INTEGRAL or STRING or BINARY");
  for (size_t i = 1; i < 4; ++i) {
    const Type& type = type_of(call, i);
    if (!type.is(kNull) && (i < 3 ? !type.is(kDouble) : !type.is(kInt) && !type.is(kLong)))
      throw_unexpected_type(call, i, i < 3 ? "DOUBLE" : "INT or BIGINT");
    if (constant_argument(call, i).is_null())
      throw_mismatch(call.name, "UNEXPECTED_NULL", str_cat("argument ", i + 1, " is null"));
  }
  const double error = constant_argument(call, 1).real();
  const double confidence = constant_argument(call, 2).real();
  if (!(error > 0 && confidence > 0 && confidence < 1))
    throw_mismatch(call.name, "VALUE_OUT_OF_RANGE",
                   "the error must be positive, and the confidence between 0 and 1");
  const double depth = std::ceil(-std::log1p(-confidence) / std::log(2));
  const double width = std::max(std::ceil(2 / error), 1.0);
  check_result_size(call.name, static_cast<Int128>(std::min(depth * width * 8, 1e18)));
  Signature signature{"count_min_sketch", types_of(call), kBinary, false};
  if (input.is_integral()) signature.argument_types[0] = kLong;
  return aggregate_from(std::move(signature),
                        CountMin(static_cast<int32_t>(depth), static_cast<int32_t>(width),
                                 static_cast<int32_t>(constant_argument(call, 3).as_long())));
}
}  // namespace

void register_count_min(FunctionRegistry& registry) {
  registry.add({"count_min_sketch"},
               {4,
                4,
                "A count-min sketch of the values, for a relative error, confidence and seed.",
                bind_count_min,
                {{"column"}, {"epsilon"}, {"confidence"}, {"seed"}}});
}
}  // namespace skiff
