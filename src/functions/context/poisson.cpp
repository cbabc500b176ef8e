#include "functions/context/poisson.h"

#include <array>
#include <cmath>

#include "errors/str_cat.h"

namespace skiff {
namespace {
/// The long at `index` of java.util.Random's sequence.
uint64_t java_random_long(uint64_t seed, int32_t index) {
  constexpr uint64_t kMultiplier = 0x5deece66d;
  uint64_t state = seed ^ kMultiplier;
  const auto next = [&] {
    state = (state * kMultiplier) + 11;
    return static_cast<uint64_t>(int64_t{static_cast<int32_t>(state >> 16)});
  };
  for (int64_t skipped = 0; skipped < 2 * int64_t{index}; ++skipped) next();
  const uint64_t high = next();
  return (high << 32) + next();
}

/// WELL19937c (Panneton, L'Ecuyer and Matsumoto), seeded as Spark's sampler seeds it.
class Well {
 public:
  explicit Well(uint64_t seed) : words_{static_cast<uint32_t>(seed >> 32), static_cast<uint32_t>(seed)} {
    for (uint32_t i = 2; i < kWords; ++i) {
      const auto earlier = static_cast<int32_t>(words_[i - 2]);
      words_[i] = (1812433253U * static_cast<uint32_t>(earlier ^ (earlier >> 30))) + i;
    }
  }

  double uniform() {
    const uint64_t high = next() >> 6;
    return static_cast<double>((high << 26) | (next() >> 6)) * 0x1p-52;
  }

 private:
  static constexpr uint32_t kWords = 624;
  static constexpr uint32_t kTopBit = 0x80000000U;

  uint32_t& at(uint32_t ahead) { return words_[(index_ + ahead) % kWords]; }
  uint32_t next() {
    const uint32_t carried = (at(kWords - 1) & kTopBit) ^ (at(kWords - 2) & ~kTopBit);
    const uint32_t first = at(0) ^ (at(0) << 25) ^ at(70) ^ (at(70) >> 27);
    const uint32_t second = (at(179) >> 9) ^ at(449) ^ (at(449) >> 1);
    const uint32_t both = at(0) = first ^ second;
    uint32_t word = carried ^ first ^ (first << 9) ^ second ^ (second << 21) ^ both ^ (both >> 21);
    at(kWords - 1) = word;
    at(kWords - 2) &= kTopBit;
    index_ = (index_ + kWords - 1) % kWords;
    word ^= (word << 7) & 0xe46e1700U;
    return word ^ ((word << 15) & 0x9b868000U);
  }

  std::array<uint32_t, kWords> words_;
  uint32_t index_ = 0;
};

/// Knuth's method, in pieces small enough for exp(-mean).
int32_t draw(Well& source, double mean) {
  constexpr double kMaxPiece = 40;
  int32_t count = 0;
  for (; mean > 0; mean -= kMaxPiece) {
    const double threshold = std::exp(-std::min(mean, kMaxPiece));
    for (double product = source.uniform(); product >= threshold; product *= source.uniform()) ++count;
  }
  return count;
}
}  // namespace

ScalarFunctionPtr poisson_counts(double mean, int64_t seed) {
  ScalarFunction function{
      {"poisson", {}, TypeId::kInt, false, str_cat(std::bit_cast<int64_t>(mean), ' ', seed)}};
  function.can_raise = false;
  function.deterministic = false;
  function.kernel = [=](const KernelCall& batch) -> VectorPtr {
    if (!*batch.state) *batch.state = std::make_shared<Well>(java_random_long(seed, batch.partition));
    const MutableVectorPtr counts = make_flat(TypeId::kInt, batch.rows);
    for (RowIndex row = 0; row < batch.rows; ++row)
      counts->data<int32_t>()[row] = draw(*static_cast<Well*>(batch.state->get()), mean);
    return counts;
  };
  return std::make_shared<const ScalarFunction>(std::move(function));
}
}  // namespace skiff
