#pragma once
#include <cstdint>

namespace skiff {
/// Gives the numbers that java.util.Random is specified to give.
class JavaRandom {
 public:
  explicit JavaRandom(int64_t seed) : state_(static_cast<uint64_t>(seed) ^ kMultiplier) {}

  /// Requires: `count` is at most 31.
  int64_t bits(int count) {
    state_ = ((state_ * kMultiplier) + 11) & ((uint64_t{1} << 48) - 1);
    return static_cast<int64_t>(state_ >> (48 - count));
  }
  double uniform() {
    const int64_t high = bits(26);
    return static_cast<double>((high << 27) + bits(27)) * 0x1p-53;
  }

 private:
  static constexpr uint64_t kMultiplier = 0x5deece66d;
  uint64_t state_;
};
}  // namespace skiff
