#include <cmath>
#include <numbers>

#include "functions/math/fdlibm_steps.h"
#include "functions/math/strict_math.h"

// The inverse circular functions, with the coefficients and order of operations of fdlibm 5.3.
namespace skiff {
namespace {
using std::numbers::pi;
constexpr double kHalfPiTail = 6.12323399573676603587e-17;

/// (asin(x) - x) / x, for x squared.
double arcsine_excess(double square) {
  return square *
         polynomial(square,
                    {1.66666666666666657415e-01, -3.25565818622400915405e-01, 2.01212532134862925881e-01,
                     -4.00555345006794114027e-02, 7.91534994289814532176e-04, 3.47933107596021167570e-05}) /
         polynomial(square, {1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                             -6.88283971605453293030e-01, 7.70381505559019352791e-02});
}
}  // namespace

double strict_asin(double x) {
  const double size = std::abs(x);
  if (!(size < 1) || size < 0x1p-27) return std::asin(x);
  if (size < 0.5) return x + (x * arcsine_excess(x * x));
  const double half = (1 - size) * 0.5;
  const double excess = arcsine_excess(half);
  const double root = std::sqrt(half);
  if (upper_word(size) >= 0x3fef3333)
    return std::copysign((pi / 2) - ((2 * (root + (root * excess))) - kHalfPiTail), x);
  const double head = upper_half(root);
  const double tail = (half - (head * head)) / (root + head);
  return std::copysign(
      (pi / 4) - (((2 * root * excess) - (kHalfPiTail - (2 * tail))) - ((pi / 4) - (2 * head))), x);
}

double strict_acos(double x) {
  if (!(std::abs(x) < 1)) return std::acos(x);
  if (std::abs(x) < 0.5) return (pi / 2) - (x - (kHalfPiTail - (x * arcsine_excess(x * x))));
  const double half = (1 - std::abs(x)) * 0.5;
  const double root = std::sqrt(half);
  if (x < 0) return pi - (2 * (root + ((arcsine_excess(half) * root) - kHalfPiTail)));
  const double head = upper_half(root);
  return 2 * (head + ((arcsine_excess(half) * root) + ((half - (head * head)) / (root + head))));
}

double strict_atan(double x) {
  struct Anchor {
    double below;
    double tangent;  ///< 0 stands for infinity.
    double head;
    double tail;
  };
  static constexpr Anchor kAnchors[] = {{0.6875, 0.5, 4.63647609000806093515e-01, 2.26987774529616870924e-17},
                                        {1.1875, 1, 7.85398163397448278999e-01, 3.06161699786838301793e-17},
                                        {2.4375, 1.5, 9.82793723247329054082e-01, 1.39033110312309984516e-17},
                                        {HUGE_VAL, 0, pi / 2, kHalfPiTail}};
  const auto shortfall = [](double rest) {
    const double square = rest * rest;
    const double fourth = square * square;
    return rest * ((square * polynomial(fourth, {3.33333333333329318027e-01, 1.42857142725034663711e-01,
                                                 9.09088713343650656196e-02, 6.66107313738753120669e-02,
                                                 4.97687799461593236017e-02, 1.62858201153657823623e-02})) +
                   (fourth * polynomial(fourth, {-1.99999999998764832476e-01, -1.11111104054623557880e-01,
                                                 -7.69187620504482999495e-02, -5.83357013379057348645e-02,
                                                 -3.65315727442169155270e-02})));
  };
  const double size = std::abs(x);
  if (!(size < 0x1p66) || size < 0x1p-29) return std::atan(x);
  if (size < 0.4375) return x - shortfall(x);
  const Anchor* anchor = kAnchors;
  while (size >= anchor->below) ++anchor;
  const double rest =
      anchor->tangent == 0 ? -1 / size : (size - anchor->tangent) / (1 + (anchor->tangent * size));
  return std::copysign(anchor->head - ((shortfall(rest) - anchor->tail) - rest), x);
}

double strict_atan2(double y, double x) {
  const double slope = std::abs(y / x);
  if (!(slope > 0x1p-59) || x == 0 || std::isinf(y)) return std::atan2(y, x);
  const double angle = strict_atan(slope);
  return std::copysign(x > 0 ? angle : pi - (angle - (2 * kHalfPiTail)), y);
}
}  // namespace skiff
