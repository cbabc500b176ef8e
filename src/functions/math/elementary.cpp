#include <cmath>
#include <numbers>

#include "functions/math/family.h"
#include "functions/math/strict_math.h"
#include "functions/scalar.h"

namespace skiff {
namespace {
using enum TypeId;

FunctionEntry of_double(std::string_view description, double (*compute)(double)) {
  return fixed(description, {kDouble}, kDouble, lift([compute](double value) { return compute(value); }),
               kNullable);
}

FunctionEntry of_two_doubles(std::string_view description, double (*compute)(double, double)) {
  return fixed(description, {kDouble, kDouble}, kDouble,
               lift([compute](double left, double right) { return compute(left, right); }));
}

/// Null at or below `floor`.
Kernel logarithm(double (*compute)(double), double floor = 0) {
  return lift([=](double value) { return value <= floor ? std::nullopt : std::optional(compute(value)); });
}

ScalarFunction bind_log(const CallSite& call) {
  const auto to_base = [](double base, double value) {
    return base <= 0 || value <= 0 ? std::nullopt : std::optional(strict_log(value) / strict_log(base));
  };
  return bind_scalar(call, {kDouble}, kDouble,
                     call.arguments.size() == 1 ? logarithm(strict_log) : lift(to_base), kNullable);
}

/// Spark spells these two out in fdlibm's way.
double inverse_sinh(double x) {
  const double size = std::abs(x);
  if (size < 0x1p-28) return x;
  if (!(size <= 0x1p28)) return std::copysign(strict_log(size) + std::numbers::ln2, x);
  const double root = std::sqrt(1 + (x * x));
  return std::copysign(
      size > 2 ? strict_log((2 * size) + (1 / (root + size))) : strict_log1p(size + (x * x / (1 + root))), x);
}

double inverse_cosh(double x) {
  if (!(x >= 1)) return NAN;
  if (x >= 0x1p28) return strict_log(x) + std::numbers::ln2;
  if (x > 2) return strict_log((2 * x) - (1 / (x + std::sqrt((x * x) - 1))));
  const double above = x - 1;
  return strict_log1p(above + std::sqrt((2 * above) + (above * above)));
}

ScalarFunction bind_signum(const CallSite& call) {
  return bind_scalar(call, {is_ansi_interval(type_of(call, 0)) ? type_of(call, 0) : kDouble}, kDouble,
                     lift([](double x) { return x == 0 || std::isnan(x) ? x : std::copysign(1, x); }),
                     kNullable);
}

std::optional<int64_t> factorial(int64_t number) {
  if (number < 0 || number > 20) return std::nullopt;
  int64_t product = 1;
  for (; number > 1; --number) product *= number;
  return product;
}

std::optional<int64_t> width_bucket(double value, double low, double high, int64_t buckets) {
  if (buckets <= 0 || buckets == INT64_MAX || std::isnan(value) || low == high || !std::isfinite(low) ||
      !std::isfinite(high))
    return std::nullopt;
  if (low < high ? value < low : value > low) return 0;
  if (low < high ? value >= high : value <= high) return buckets + 1;
  return static_cast<int64_t>(static_cast<double>(buckets) * (value - low) / (high - low)) + 1;
}

ScalarFunction bind_width_bucket(const CallSite& call) {
  Type type = kDouble;
  for (const Argument& argument : call.arguments.first(3)) {
    if (is_ansi_interval(argument.type) && type.is(kDouble)) type = argument.type.id();
  }
  return bind_scalar(call, {type, type, type, kLong}, kLong, lift(width_bucket), kNullable);
}
}  // namespace

void register_elementary(FunctionRegistry& registry) {
  using std::numbers::pi;
  registry.add({"sqrt"}, of_double("The square root.", std::sqrt));
  registry.add({"cbrt"}, of_double("The cube root.", strict_cbrt));
  registry.add({"exp"}, of_double("e to the given power.", strict_exp));
  registry.add({"expm1"}, of_double("exp(x) - 1.", strict_expm1));
  registry.add({"sin"}, of_double("The sine.", std::sin));
  registry.add({"cos"}, of_double("The cosine.", std::cos));
  registry.add({"tan"}, of_double("The tangent.", std::tan));
  registry.add({"cot"}, of_double("The cotangent.", [](double x) { return 1 / std::tan(x); }));
  registry.add({"sec"}, of_double("The secant.", [](double x) { return 1 / std::cos(x); }));
  registry.add({"csc"}, of_double("The cosecant.", [](double x) { return 1 / std::sin(x); }));
  registry.add({"asin"}, of_double("The inverse sine.", strict_asin));
  registry.add({"acos"}, of_double("The inverse cosine.", strict_acos));
  registry.add({"atan"}, of_double("The inverse tangent.", strict_atan));
  registry.add({"sinh"}, of_double("The hyperbolic sine.", strict_sinh));
  registry.add({"cosh"}, of_double("The hyperbolic cosine.", strict_cosh));
  registry.add({"tanh"}, of_double("The hyperbolic tangent.", strict_tanh));
  registry.add({"asinh"}, of_double("The inverse hyperbolic sine.", inverse_sinh));
  registry.add({"acosh"}, of_double("The inverse hyperbolic cosine.", inverse_cosh));
  registry.add({"atanh"}, of_double("The inverse hyperbolic tangent.",
                                    [](double x) { return 0.5 * (strict_log1p(x) - strict_log1p(-x)); }));
  registry.add({"degrees"}, of_double("Radians as degrees.", [](double x) { return x * (180 / pi); }));
  registry.add({"radians"}, of_double("Degrees as radians.", [](double x) { return x * (pi / 180); }));
  registry.add({"rint"}, of_double("The nearest whole number, ties to even.", std::nearbyint));
  registry.add({"signum", "sign"}, overloaded("-1.0, 0.0 or 1.0.", 1, 1, bind_signum));
  registry.add({"power", "pow"}, of_two_doubles("The first number to the power of the second.", strict_pow));
  registry.add({"atan2"}, of_two_doubles("The angle of the point (x, y), with y first.",
                                         [](double y, double x) { return strict_atan2(y + 0.0, x + 0.0); }));
  registry.add({"hypot"}, of_two_doubles("The length of the hypotenuse.", strict_hypot));
  registry.add({"ln"}, fixed("The natural logarithm.", {kDouble}, kDouble, logarithm(strict_log), kNullable));
  registry.add({"log10"},
               fixed("The logarithm to base 10.", {kDouble}, kDouble, logarithm(strict_log10), kNullable));
  registry.add({"log2"},
               fixed("The logarithm to base 2.", {kDouble}, kDouble,
                     logarithm([](double x) { return strict_log(x) / std::numbers::ln2; }), kNullable));
  registry.add({"log1p"}, fixed("ln(1 + x).", {kDouble}, kDouble, logarithm(strict_log1p, -1), kNullable));
  registry.add({"log"}, overloaded("The logarithm to base e, or to the base given first.", 1, 2, bind_log));
  registry.add({"pi"}, fixed("The number pi.", {}, kDouble, constant_kernel(Value::of_real(kDouble, pi))));
  registry.add({"e"}, fixed("Euler's number.", {}, kDouble,
                            constant_kernel(Value::of_real(kDouble, std::numbers::e))));
  registry.add({"factorial"}, fixed("The factorial of 0 to 20.", {kInt}, kLong, lift(factorial), kNullable));
  registry.add({"width_bucket"}, overloaded("The value's bucket in an even histogram from low to high.", 4, 4,
                                            bind_width_bucket));
}
}  // namespace skiff
