#pragma once
#include <span>

namespace skiff {
constexpr int kLeastPrecision = 4;

/// By how much HyperLogLog overestimates, where it estimates this much.
struct BiasPoint {
  double estimate;
  double bias;
};

struct BiasTable {
  double linear_counting_limit;
  std::span<const BiasPoint> points;  ///< By estimate.
};

/// For 2^precision registers; null past 2^18.
const BiasTable* bias_table(int precision);
}  // namespace skiff
