#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "functions/collection/rows.h"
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
    return static_cast<double>(static_cast<int64_t>((high << 27) + next(27))) * 0x1p-53;
  }

  /// Each number waits for the one before, so several stretches are made side by side.
  void fill_uniform(std::span<double> out) {
    constexpr size_t kLanes = 4;
    XorShift own = *this;
    for (; out.size() >= kLanes * kStretch; out = out.subspan(kLanes * kStretch)) {
      std::array<XorShift, kLanes> lanes{own, own, own, own};
      for (size_t lane = 1; lane < kLanes; ++lane)
        lanes[lane].state_ = a_stretch_after(lanes[lane - 1].state_);
      for (size_t i = 0; i < kStretch; ++i) {
        for (size_t lane = 0; lane < kLanes; ++lane) out[(lane * kStretch) + i] = lanes[lane].uniform();
      }
      own = lanes.back();
    }
    for (double& number : out) number = own.uniform();
    *this = own;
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

  char letter_or_digit() {
    constexpr std::string_view kPool = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    return kPool[std::abs(static_cast<int32_t>(next(32)) % 62)];
  }

 private:
  static constexpr size_t kStretch = 256;

  /// A step is linear in the state's bits, so each bit's effect can be worked out beforehand.
  static uint64_t a_stretch_after(uint64_t state) {
    static const auto effects = [] {
      std::array<uint64_t, 64> each{};
      for (XorShift source(0); uint64_t& effect : each) {
        source.state_ = uint64_t{1} << (&effect - each.data());
        for (size_t i = 0; i < kStretch; ++i) source.uniform();
        effect = source.state_;
      }
      return each;
    }();
    uint64_t later = 0;
    for (size_t bit = 0; bit < effects.size(); ++bit) later ^= effects[bit] & -((state >> bit) & 1);
    return later;
  }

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

/// Gives the numbers that Apache Commons Math draws from a Mersenne Twister.
class Twister {
 public:
  explicit Twister(uint64_t seed) {
    TwisterKey key{seed};
    twister_.seed(key);
  }

  uint32_t below(uint32_t bound) {
    while (true) {
      const auto bits = static_cast<uint32_t>(twister_() >> 1);
      if (std::has_single_bit(bound)) return static_cast<uint32_t>((uint64_t{bound} * bits) >> 31);
      if (bits - (bits % bound) + (bound - 1) <= INT32_MAX) return bits % bound;
    }
  }

  std::string uuid() {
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

uint64_t seed_of(const CallSite& call, size_t index) {
  if (call.arguments.size() <= index) {
    std::random_device entropy;
    return (uint64_t{entropy()} << 32) | entropy();
  }
  if (!call.arguments[index].constant)
    throw SparkError(ErrorKind::kAnalysis, "SEED_EXPRESSION_IS_UNFOLDABLE",
                     "A random seed must be a constant.");
  const Value& seed = *call.arguments[index].constant;
  if (!seed.is_null() && !seed.type().is_integral()) throw_unexpected_type(call, index, "INT or BIGINT");
  return seed.as_long();
}

/// Each partition has a generator of its own, seeded with the call's seed plus the partition's number. The
/// seed is the argument at `seed_index`.
template <class Generator, class Draw>
ScalarFunction bind_random(const CallSite& call, size_t seed_index, const Type& type, Draw draw,
                           Trait traits = kNeverNull) {
  const uint64_t seed = seed_of(call, seed_index);
  const auto kernel = [=](const KernelCall& batch) -> VectorPtr {
    if (!*batch.state) *batch.state = std::make_shared<Generator>(seed + batch.partition);
    if constexpr (std::is_invocable_v<Draw, Generator&, std::span<double>>) {
      const MutableVectorPtr out = make_flat(type, batch.rows);
      std::invoke(draw, *static_cast<Generator*>(batch.state->get()),
                  std::span(out->data<double>(), batch.rows));
      return out;
    } else {
      VectorBuilder out(type, batch.rows);
      for (Row row{batch.arguments, 0}; row.index < batch.rows; ++row.index)
        draw(*static_cast<Generator*>(batch.state->get()), row, out);
      return out.finish();
    }
  };
  ScalarFunction function = bind_scalar(call, types_of(call), type, kernel, traits | kVolatile);
  function.variant = str_cat(seed);
  return function;
}

template <class Generator, class Draw>
FunctionEntry random_values(std::string_view description, TypeId type, Draw draw) {
  return overloaded(description, 0, 1,
                    [=](const CallSite& call) { return bind_random<Generator>(call, 0, type, draw); });
}

ScalarFunction bind_random_string(const CallSite& call) {
  if (!can_cast_implicitly(type_of(call, 0), kInt, call.settings.ansi)) throw_unexpected_type(call, 0, "INT");
  for (size_t i = 0; i < call.arguments.size(); ++i) constant_argument(call, i);
  const int64_t length = constant_as(call, 0, kInt).value_or(Value()).as_long();
  if (length < 0) throw_bad_parameter(call.name, "LENGTH", "the length cannot be negative");
  check_result_size(call.name, length);
  return bind_random<XorShift>(call, 1, kString,
                               [length](XorShift& source, const Row& /*row*/, VectorBuilder& out) {
                                 thread_local std::string text;
                                 text.resize(length);
                                 for (char& letter : text) letter = source.letter_or_digit();
                                 out.append_string(text);
                               });
}

ScalarFunction bind_shuffle(const CallSite& call) {
  const auto shuffle = [](Twister& source, const Row& row, VectorBuilder& out) {
    if (row[0].is_null()) return out.append_null();
    thread_local std::vector<RowIndex> order;
    const auto range = row[0].slot<ListRange>();
    order.resize(range.size);
    for (RowIndex i = 0; i < range.size; ++i) {
      order[i] = range.offset + i;
      std::swap(order[i], order[source.below(i + 1)]);
    }
    out.child().append_rows(*row[0].vector->children[0], order);
    out.close_row();
  };
  return bind_random<Twister>(call, 1, array_type(call, 0), shuffle, kSeesNulls);
}
}  // namespace

void register_random(FunctionRegistry& registry) {
  registry.add({"rand", "random"},
               random_values<XorShift>("A random number from 0 up to 1.", kDouble, &XorShift::fill_uniform));
  registry.add({"randn"}, random_values<XorShift>("A random number from the standard normal distribution.",
                                                  kDouble, [](XorShift& source, std::span<double> out) {
                                                    std::ranges::generate(out,
                                                                          [&] { return source.normal(); });
                                                  }));
  registry.add({"randstr"}, overloaded("So many random letters and digits.", 1, 2, bind_random_string));
  registry.add({"shuffle"}, overloaded("The array in a random order.", 1, 2, bind_shuffle));
  registry.add({"uuid"}, random_values<Twister>("A random UUID.", kString,
                                                [](Twister& source, const Row& /*row*/, VectorBuilder& out) {
                                                  out.append_string(source.uuid());
                                                }));
}
}  // namespace skiff
