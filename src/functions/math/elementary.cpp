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

/// Java gives NaN where C gives 1.
double java_power(double base, double exponent) {
  return std::abs(base) == 1 && !std::isfinite(exponent) ? std::nan("") : std::pow(base, exponent);
}

double java_cosh(double x) {
  if (!(std::abs(x) > std::numbers::ln2 / 2 && std::abs(x) < 709)) return std::cosh(x);
  const double rising = strict_exp(std::abs(x));
  return (0.5 * rising) + (0.5 / rising);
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
}  // namespace

void register_elementary(FunctionRegistry& registry) {
  using std::numbers::pi;
  registry.add({"sqrt"}, of_double("The square root.", std::sqrt));
  registry.add({"cbrt"}, of_double("The cube root.", [](double x) {
                 return static_cast<double>(std::cbrt(static_cast<long double>(x)));
               }));
  registry.add({"exp"}, of_double("e to the given power.", strict_exp));
  registry.add({"expm1"}, of_double("exp(x) - 1.", std::expm1));
  registry.add({"sin"}, of_double("The sine.", std::sin));
  registry.add({"cos"}, of_double("The cosine.", std::cos));
  registry.add({"tan"}, of_double("The tangent.", std::tan));
  registry.add({"cot"}, of_double("The cotangent.", [](double x) { return 1 / std::tan(x); }));
  registry.add({"sec"}, of_double("The secant.", [](double x) { return 1 / std::cos(x); }));
  registry.add({"csc"}, of_double("The cosecant.", [](double x) { return 1 / std::sin(x); }));
  registry.add({"asin"}, of_double("The inverse sine.", std::asin));
  registry.add({"acos"}, of_double("The inverse cosine.", std::acos));
  registry.add({"atan"}, of_double("The inverse tangent.", std::atan));
  registry.add({"sinh"}, of_double("The hyperbolic sine.", std::sinh));
  registry.add({"cosh"}, of_double("The hyperbolic cosine.", java_cosh));
  registry.add({"tanh"}, of_double("The hyperbolic tangent.", std::tanh));
  registry.add({"asinh"}, of_double("The inverse hyperbolic sine.", std::asinh));
  registry.add({"acosh"}, of_double("The inverse hyperbolic cosine.", std::acosh));
  registry.add({"atanh"}, of_double("The inverse hyperbolic tangent.",
                                    [](double x) { return 0.5 * (std::log1p(x) - std::log1p(-x)); }));
  registry.add({"degrees"}, of_double("Radians as degrees.", [](double x) { return x * (180 / pi); }));
  registry.add({"radians"}, of_double("Degrees as radians.", [](double x) { return x * (pi / 180); }));
  registry.add({"rint"}, of_double("The nearest whole number, ties to even.", std::nearbyint));
  registry.add({"signum", "sign"}, of_double("-1.0, 0.0 or 1.0.", [](double x) {
                 return x == 0 || std::isnan(x) ? x : std::copysign(1, x);
               }));
  registry.add({"power", "pow"}, of_two_doubles("The first number to the power of the second.", java_power));
  registry.add({"atan2"}, of_two_doubles("The angle of the point (x, y), with y first.",
                                         [](double y, double x) { return std::atan2(y + 0.0, x + 0.0); }));
  registry.add({"hypot"}, of_two_doubles("The length of the hypotenuse.", std::hypot));
  registry.add({"ln"}, fixed("The natural logarithm.", {kDouble}, kDouble, logarithm(strict_log), kNullable));
  registry.add({"log10"},
               fixed("The logarithm to base 10.", {kDouble}, kDouble, logarithm(strict_log10), kNullable));
  registry.add({"log2"},
               fixed("The logarithm to base 2.", {kDouble}, kDouble,
                     logarithm([](double x) { return strict_log(x) / std::numbers::ln2; }), kNullable));
  registry.add({"log1p"}, fixed("ln(1 + x).", {kDouble}, kDouble, logarithm(std::log1p, -1), kNullable));
  registry.add({"log"}, overloaded("The logarithm to base e, or to the base given first.", 1, 2, bind_log));
  registry.add({"pi"}, fixed("The number pi.", {}, kDouble, constant_kernel(Value::of_real(kDouble, pi))));
  registry.add({"e"}, fixed("Euler's number.", {}, kDouble,
                            constant_kernel(Value::of_real(kDouble, std::numbers::e))));
  registry.add({"factorial"}, fixed("The factorial of 0 to 20.", {kInt}, kLong, lift(factorial), kNullable));
  registry.add({"width_bucket"},
               fixed("The value's bucket in an even histogram from low to high.",
                     {kDouble, kDouble, kDouble, kLong}, kLong, lift(width_bucket), kNullable));
}
}  // namespace skiff
