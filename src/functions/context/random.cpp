#include <openssl/rand.h>

#include <cmath>

#include "functions/families.h"
#include "functions/hash/murmur3.h"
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
      const double factor = std::sqrt(-2 * std::log(square) / square);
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

std::string random_bytes(size_t count) {
  std::string bytes(count, '\0');
  SKIFF_CHECK(RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), static_cast<int>(count)) == 1);
  return bytes;
}

uint64_t seed_of(const CallSite& call) {
  if (call.arguments.empty()) return std::hash<std::string>{}(random_bytes(8));
  if (!call.arguments[0].constant)
    throw SparkError(ErrorKind::kAnalysis, "SEED_EXPRESSION_IS_UNFOLDABLE",
                     "A random seed must be a constant.");
  const Value& seed = *call.arguments[0].constant;
  if (!seed.is_null() && !seed.type().is_integral()) throw_unexpected_type(call, 0, "INT or BIGINT");
  return seed.as_long();
}

FunctionEntry random_numbers(std::string_view description, double (XorShift::*draw)()) {
  return overloaded(description, 0, 1, [draw](const CallSite& call) {
    const uint64_t seed = seed_of(call);
    const auto kernel = [=](const KernelCall& batch) -> VectorPtr {
      if (!*batch.state) *batch.state = std::make_shared<XorShift>(seed + batch.partition);
      XorShift& generator = *static_cast<XorShift*>(batch.state->get());
      const MutableVectorPtr result = make_flat(kDouble, batch.rows);
      for (RowIndex row = 0; row < batch.rows; ++row) result->data<double>()[row] = (generator.*draw)();
      return result;
    };
    ScalarFunction function = bind_scalar(call, types_of(call), kDouble, kernel, kNeverNull | kVolatile);
    function.variant = str_cat(seed);
    return function;
  });
}

VectorPtr random_uuids(const KernelCall& call) {
  const std::string pool = random_bytes(size_t{call.rows} * 16);
  VectorBuilder result(kString, call.rows);
  for (size_t row = 0; row < call.rows; ++row) {
    std::string bytes = pool.substr(row * 16, 16);
    bytes[6] = static_cast<char>((bytes[6] & 0x0f) | 0x40);  // Version 4.
    bytes[8] = static_cast<char>((bytes[8] & 0x3f) | 0x80);
    std::string text = ascii_lower(to_hex(bytes));
    for (const size_t place : {20, 16, 12, 8}) text.insert(place, 1, '-');
    result.append_string(text);
  }
  return result.finish();
}

ScalarFunction bind_uuid(const CallSite& call) {
  ScalarFunction function = bind_scalar(call, types_of(call), kString, random_uuids, kNeverNull | kVolatile);
  function.variant = to_hex(random_bytes(8));
  return function;
}
}  // namespace

void register_random(FunctionRegistry& registry) {
  registry.add({"rand", "random"}, random_numbers("A random number from 0 up to 1.", &XorShift::uniform));
  registry.add({"randn"},
               random_numbers("A random number from the standard normal distribution.", &XorShift::normal));
  registry.add({"uuid"}, overloaded("A random UUID.", 0, 1, bind_uuid));
}
}  // namespace skiff
