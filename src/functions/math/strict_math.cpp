#include "functions/math/strict_math.h"

#include <cmath>
#include <numbers>

#include "functions/math/fdlibm_steps.h"

// The coefficients, thresholds and order of operations are those that StrictMath is specified by:
// fdlibm 5.3's.
namespace skiff {
ReducedByLn2 reduce_by_ln2(double x) {
  const uint32_t size = upper_word(std::abs(x));
  double twos =
      size < 0x3ff0a2b2 ? std::copysign(1, x) : std::trunc((std::numbers::log2e * x) + std::copysign(0.5, x));
  if (size <= 0x3fd62e42) twos = 0;
  return {twos, x - (twos * kLn2Head), twos * kLn2Tail};
}

double exp_curve(double rest) {
  const double square = rest * rest;
  return rest - (square * polynomial(square, {1.66666666666666019037e-01, -2.77777777770155933842e-03,
                                              6.61375632143793436117e-05, -1.65339022054652515390e-06,
                                              4.13813679705723846039e-08}));
}

double strict_exp(double x) {
  if (!(std::abs(x) < 800)) return std::exp(x);
  if (std::abs(x) < 0x1p-28) return 1 + x;
  const auto [twos, head, tail] = reduce_by_ln2(x);
  const double rest = head - tail;
  const double curve = exp_curve(rest);
  return std::ldexp(1 - ((tail - (rest * curve / (2 - curve))) - head), static_cast<int>(twos));
}

double strict_log(double x) {
  if (!(x > 0 && std::isfinite(x))) return std::log(x);
  // x is 2^twos * (1 + rest), with 1 + rest between the square roots of a half and of 2.
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  const uint32_t bits = upper_word(fraction) & 0xfffff;
  const bool above_root = bits >= 0x6a09c;
  const double twos = above_root ? exponent : exponent - 1;
  const double rest = (above_root ? fraction : 2 * fraction) - 1;
  const double tail = twos * kLn2Tail;
  const auto finish = [&](double excess) { return (twos * kLn2Head) - (excess - rest); };
  if (((bits + 2) & 0xfffff) < 3) return finish((rest * rest * (0.5 - (1.0 / 3 * rest))) - tail);
  const double ratio = rest / (2 + rest);
  const double square = ratio * ratio;
  const double fourth = square * square;
  const double series = (square * polynomial(fourth, {6.666666666666735130e-01, 2.857142874366239149e-01,
                                                      1.818357216161805012e-01, 1.479819860511658591e-01})) +
                        (fourth * polynomial(fourth, {3.999999999940941908e-01, 2.222219843214978396e-01,
                                                      1.531383769920937332e-01}));
  if (bits < 0x6147a || bits > 0x6b851) return finish((ratio * (rest - series)) - tail);
  const double half_square = 0.5 * rest * rest;
  return finish(half_square - ((ratio * (half_square + series)) + tail));
}

double strict_log10(double x) {
  if (!(x > 0 && std::isfinite(x))) return std::log10(x);
  int exponent = 0;
  const double fraction = std::frexp(x, &exponent);
  const double twos = x < 1 ? exponent : exponent - 1;
  const double small = (twos * 3.69423907715893078616e-13) +
                       (std::numbers::log10e * strict_log(x < 1 ? fraction : 2 * fraction));
  return small + (twos * 3.01029995663611771306e-01);
}
}  // namespace skiff
