#include <array>
#include <cmath>
#include <random>

#include "functions/context/family.h"
#include "functions/hash/murmur3.h"
#include "functions/math/strict_math.h"
#include "functions/scalar.h"
#include "types/value_text.h"
#include "vector/builder.h"

namespace skiff {
namespace {
using enum TypeId;

/// Gives the numbers that Spark's XORShiftRandom gives.
class XorShift {
 public:
  explicit XorShift(uint64_t seed) {
    constexpr uint32_t kScalaArraySeed = 0x3c074a61;
    const uint64_t big_endian = std::byteswap(seed);
    const uint32_t low = Murmur3::of_long(big_endian, kScalaArraySeed);
    state_ = (uint64_t{Murmur3::of_long(big_endian, low)} << 32) | low;
  }

  double uniform() {
    const uint64_t high = next(26);
    return static_cast<double>((high << 27) + next(27)) * 0x1p-53;
  }

  /// Marsaglia's polar method, which gives two numbers at a time.
  double normal() {
    if (spare_) return *std::exchange(spare_, std::nullopt);
    while (true) {
      const double x = (2 * uniform()) - 1;
      const double y = (2 * uniform()) - 1;
      const double square = (x * x) + (y * y);
      if (square >= 1 || square == 0) continue;
      const double factor = std::sqrt(-2 * strict_log(square) / square);
      spare_ = y * factor;
      return x * factor;
    }
  }

 private:
  uint64_t next(int bits) {
    state_ ^= state_ << 21;
    state_ ^= state_ >> 35;
    state_ ^= state_ << 4;
    return state_ & ((uint64_t{1} << bits) - 1);
  }

  uint64_t state_;
  std::optional<double> spare_;
};

/// The Mersenne Twister's own way to spread a key over its state, which std::seed_seq does not follow.
struct TwisterKey {
  using result_type = uint32_t;
  uint64_t seed;

  template <class Words>
  void generate(Words state, Words end) const {
    const auto size = static_cast<uint32_t>(end - state);
    const auto spread = [&](uint32_t index) { return state[index - 1] ^ (state[index - 1] >> 30); };
    state[0] = 19650218;
    for (uint32_t i = 1; i < size; ++i) state[i] = (1812433253U * spread(i)) + i;
    for (uint32_t step = 0, i = 1; step < (2 * size) - 1; ++step) {
      const auto key = static_cast<uint32_t>(step % 2 == 0 ? seed >> 32 : seed + 1);
      state[i] = step < size ? (state[i] ^ (spread(i) * 1664525U)) + key
                             : (state[i] ^ (spread(i) * 1566083941U)) - i;
      if (++i < size) continue;
      state[0] = state[size - 1];
      i = 1;
    }
    state[0] = 0x80000000U;
  }
};

class Uuids {
 public:
  explicit Uuids(uint64_t seed) {
    TwisterKey key{seed};
    twister_.seed(key);
  }

  std::string next() {
    std::array<uint32_t, 4> words{};
    for (uint32_t& word : words) word = std::byteswap(static_cast<uint32_t>(twister_()));
    auto bytes = std::bit_cast<std::array<char, 16>>(words);
    bytes[6] = static_cast<char>((bytes[6] & 0x0f) | 0x40);  // Version 4.
    bytes[8] = static_cast<char>((bytes[8] & 0x3f) | 0x80);
    std::string text = ascii_lower(to_hex({bytes.data(), bytes.size()}));
    for (const size_t place : {20, 16, 12, 8}) text.insert(place, 1, '-');
    return text;
  }

 private:
  std::mt19937 twister_;
};

uint64_t seed_of(const CallSite& call) {
  if (call.arguments.empty()) {
    std::random_device entropy;
    return (uint64_t{entropy()} << 32) | entropy();
  }
  if (!call.arguments[0].constant)
    throw SparkError(ErrorKind::kAnalysis, "SEED_EXPRESSION_IS_UNFOLDABLE",
                     "A random seed must be a constant.");
  const Value& seed = *call.arguments[0].constant;
  if (!seed.is_null() && !seed.type().is_integral()) throw_unexpected_type(call, 0, "INT or BIGINT");
  return seed.as_long();
}

/// Each partition has a generator of its own, seeded with the call's seed plus the partition's number.
template <class Generator, class Draw>
FunctionEntry random_values(std::string_view description, TypeId type, Draw draw) {
  return overloaded(description, 0, 1, [=](const CallSite& call) {
    const uint64_t seed = seed_of(call);
    const auto kernel = [=](const KernelCall& batch) -> VectorPtr {
      if (!*batch.state) *batch.state = std::make_shared<Generator>(seed + batch.partition);
      VectorBuilder out(type, batch.rows);
      for (RowIndex row = 0; row < batch.rows; ++row) draw(*static_cast<Generator*>(batch.state->get()), out);
      return out.finish();
    };
    ScalarFunction function = bind_scalar(call, types_of(call), type, kernel, kNeverNull | kVolatile);
    function.variant = str_cat(seed);
    return function;
  });
}
}  // namespace

void register_random(FunctionRegistry& registry) {
  using Out = VectorBuilder&;
  registry.add({"rand", "random"},
               random_values<XorShift>("A random number from 0 up to 1.", kDouble,
                                       [](XorShift& source, Out out) { out.append_slot(source.uniform()); }));
  registry.add({"randn"},
               random_values<XorShift>("A random number from the standard normal distribution.", kDouble,
                                       [](XorShift& source, Out out) { out.append_slot(source.normal()); }));
  registry.add({"uuid"}, random_values<Uuids>("A random UUID.", kString, [](Uuids& source, Out out) {
                 out.append_string(source.next());
               }));
}
}  // namespace skiff
