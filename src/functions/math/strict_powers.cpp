#include <cmath>
#include <numbers>

#include "functions/math/fdlibm_steps.h"
#include "functions/math/strict_math.h"

// Powers and roots, with the coefficients and order of operations of fdlibm 5.3.
namespace skiff {
namespace {
/// A number as a short head, whose products are exact, and the rest.
struct Split {
  double head;
  double tail;
};

Split split_log2(double x) {
  constexpr double kFactor = 9.61796693925975554329e-01;  // 2 / (3 ln 2)
  constexpr Split kSplitFactor{9.61796700954437255859e-01, -7.02846165095275826516e-09};
  constexpr Split kLogOfThreeHalves{5.84962487220764160156e-01, 1.35003920212974897128e-08};
  int exponent = 0;
  double fraction = 2 * std::frexp(x, &exponent);
  const uint32_t bits = upper_word(fraction) & 0xfffff;
  const bool near_three_halves = bits > 0x3988e && bits < 0xbb67a;
  const double twos = bits >= 0xbb67a ? exponent : exponent - 1;
  if (bits >= 0xbb67a) fraction /= 2;
  const double anchor = near_three_halves ? 1.5 : 1;
  const Split anchor_log = near_three_halves ? kLogOfThreeHalves : Split{0, 0};
  const double above = fraction - anchor;
  const double inverse = 1 / (fraction + anchor);
  const double ratio = above * inverse;
  const double ratio_head = upper_half(ratio);
  const double sum_head = from_upper_word(((upper_word(fraction) >> 1) | 0x20000000) + 0x80000 +
                                          (near_three_halves ? 1 << 18 : 0));
  const double ratio_tail =
      inverse * ((above - (ratio_head * sum_head)) - (ratio_head * (fraction - (sum_head - anchor))));
  const double square = ratio * ratio;
  const double series = (square * square *
                         polynomial(square, {5.99999999999994648725e-01, 4.28571428578550184252e-01,
                                             3.33333329818377432918e-01, 2.72728123808534006489e-01,
                                             2.30660745775561754067e-01, 2.06975017800338417784e-01})) +
                        (ratio_tail * (ratio_head + ratio));
  const double factor_head = upper_half(3 + (ratio_head * ratio_head) + series);
  const double factor_tail = series - ((factor_head - 3) - (ratio_head * ratio_head));
  const double large = ratio_head * factor_head;
  const double small = (ratio_tail * factor_head) + (factor_tail * ratio);
  const double product_head = upper_half(large + small);
  const double log_head = kSplitFactor.head * product_head;
  const double log_tail =
      (kSplitFactor.tail * product_head) + ((small - (product_head - large)) * kFactor) + anchor_log.tail;
  const double head = upper_half(((log_head + log_tail) + anchor_log.head) + twos);
  return {head, log_tail - (((head - twos) - anchor_log.head) - log_head)};
}

double split_exp2(Split power) {
  constexpr Split kLn2{6.93147182464599609375e-01, -1.90465429995776804525e-09};
  const double sum = power.head + power.tail;
  const double twos = upper_word(std::abs(sum)) > 0x3fe00000 ? std::round(upper_half(sum)) : 0;
  power.head -= twos;
  const double head = upper_half(power.tail + power.head);
  const double large = head * kLn2.head;
  const double small = ((power.tail - (head - power.head)) * std::numbers::ln2) + (head * kLn2.tail);
  const double rest = large + small;
  const double lost = small - (rest - large);
  const double curve = exp_curve(rest);
  return std::ldexp(1 - (((rest * curve / (curve - 2)) - (lost + (rest * lost))) - rest),
                    static_cast<int>(twos));
}
}  // namespace

double strict_pow(double base, double exponent) {
  if (exponent == 2) return base * base;
  if (std::abs(exponent) == 1) return exponent == 1 ? base : 1 / base;
  if (exponent == 0.5 && base > 0) return std::sqrt(base);
  if (exponent != 0 && (std::isnan(exponent) || (std::abs(base) == 1 && std::isinf(exponent)))) return NAN;
  const bool ordinary = base != 0 && std::isfinite(base) && std::abs(exponent) <= 0x1p31 &&
                        (base > 0 || exponent == std::trunc(exponent));
  if (!ordinary) return std::pow(base, exponent);
  const Split log = split_log2(std::abs(base));
  const double head = upper_half(exponent);
  const Split power{head * log.head, ((exponent - head) * log.head) + (exponent * log.tail)};
  if (!(std::abs(power.head + power.tail) < 1100)) return std::pow(base, exponent);
  return base < 0 && std::fmod(exponent, 2) != 0 ? -split_exp2(power) : split_exp2(power);
}

double strict_cbrt(double x) {
  const double size = std::abs(x);
  if (!std::isnormal(size)) return std::cbrt(x);
  double root = from_upper_word((upper_word(size) / 3) + 715094163);
  const double cube = (19.0 / 35) + (root * root / size * root);
  root *= (5.0 / 14) + ((45.0 / 28) / (cube + (99.0 / 70) + ((-864.0 / 1225) / cube)));
  root = from_upper_word(upper_word(root) + 1);
  const double quotient = size / (root * root);
  return std::copysign(root + (root * ((quotient - root) / (root + root + quotient))), x);
}

double strict_hypot(double x, double y) {
  const double large = std::fmax(std::abs(x), std::abs(y));
  const double small = std::fmin(std::abs(x), std::abs(y));
  if (std::isnan(x + y) || large > 0x1p500 || small < 0x1p-500) return std::hypot(x, y);
  const double gap = large - small;
  if (gap > small) {
    const double head = upper_half(large);
    return std::sqrt((head * head) - ((small * -small) - ((large - head) * (large + head))));
  }
  const double small_head = upper_half(small);
  const double twice_head = upper_half(2 * large);
  return std::sqrt((twice_head * small_head) - ((gap * -gap) - ((twice_head * (small - small_head)) +
                                                                (((2 * large) - twice_head) * small))));
}

double strict_expm1(double x) {
  if (!(x > -38 && x < 709) || std::abs(x) < 0x1p-54) return std::expm1(x);
  const auto [twos, head, tail] = reduce_by_ln2(x);
  const double rest = head - tail;
  const double lost = (head - rest) - tail;
  const double half_square = rest * (0.5 * rest);
  const double series = polynomial(
      half_square, {1, -3.33333333333331316428e-02, 1.58730158725481460165e-03, -7.93650757867487942473e-05,
                    4.00821782732936239552e-06, -2.01099218183624371326e-07});
  const double three_less = 3 - (series * (0.5 * rest));
  double error = half_square * ((series - three_less) / (6 - (rest * three_less)));
  if (twos == 0) return rest - ((rest * error) - half_square);
  error = ((rest * (error - lost)) - lost) - half_square;
  const auto shift = static_cast<int>(twos);
  if (shift == -1) return (0.5 * (rest - error)) - 0.5;
  if (shift == 1) return rest < -0.25 ? -2 * (error - (rest + 0.5)) : 1 + (2 * (rest - error));
  if (shift < 0 || shift > 56) return std::ldexp(1 - (error - rest), shift) - 1;
  const double small = std::ldexp(1, -shift);
  return std::ldexp(shift < 20 ? (1 - small) - (error - rest) : (rest - (error + small)) + 1, shift);
}

double strict_sinh(double x) {
  const double size = std::abs(x);
  if (!(size < 709) || size < 0x1p-28) return std::sinh(x);
  const double half = std::copysign(0.5, x);
  if (size >= 22) return half * strict_exp(size);
  const double rise = strict_expm1(size);
  return half * (size < 1 ? (2 * rise) - (rise * rise / (rise + 1)) : rise + (rise / (rise + 1)));
}

double strict_cosh(double x) {
  const double size = std::abs(x);
  if (!(size < 709)) return std::cosh(x);
  if (upper_word(size) >= 0x3fd62e43) return (0.5 * strict_exp(size)) + (0.5 / strict_exp(size));
  const double rise = strict_expm1(size);
  return 1 + (rise * rise / (2 * (1 + rise)));
}

double strict_tanh(double x) {
  const double size = std::abs(x);
  if (!(size < 22) || size < 0x1p-55) return std::tanh(x);
  const double rise = strict_expm1(size >= 1 ? 2 * size : -2 * size);
  return std::copysign(size >= 1 ? 1 - (2 / (rise + 2)) : -rise / (rise + 2), x);
}

double strict_log1p(double x) {
  if (!(x > -1 && x < 0x1p53) || std::abs(x) < 0x1p-29) return std::log1p(x);
  double twos = 0;
  double rest = x;
  double lost = 0;
  if (upper_word(std::abs(x)) >= (x < 0 ? 0x3fd2bec4U : 0x3fda827aU)) {
    int exponent = 0;
    const double sum = 1 + x;
    const double fraction = std::frexp(sum, &exponent);
    const uint32_t bits = upper_word(fraction) & 0xfffff;
    if (bits == 0 || bits > 0xffffc) return std::log1p(x);
    twos = bits < 0x6a09e ? exponent - 1 : exponent;
    rest = (bits < 0x6a09e ? 2 * fraction : fraction) - 1;
    lost = twos == 0 ? 0 : (exponent > 1 ? 1 - (sum - x) : x - (sum - 1)) / sum;
  }
  const double half_square = 0.5 * rest * rest;
  const double ratio = rest / (2 + rest);
  const double series =
      ratio * ratio *
      polynomial(ratio * ratio, {6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01,
                                 2.222219843214978396e-01, 1.818357216161805012e-01, 1.531383769920937332e-01,
                                 1.479819860511658591e-01});
  return (twos * kLn2Head) -
         ((half_square - ((ratio * (half_square + series)) + ((twos * kLn2Tail) + lost))) - rest);
}
}  // namespace skiff
