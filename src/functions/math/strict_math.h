#pragma once

// Spark takes these from Java's StrictMath, whose last digit is fixed by its method of approximation and
// often differs from the C library's: exp(1) is 2.7182818284590455.
namespace skiff {
double strict_exp(double x);
double strict_log(double x);
double strict_log10(double x);
double strict_log1p(double x);
double strict_expm1(double x);
double strict_cbrt(double x);
double strict_sinh(double x);
double strict_cosh(double x);
double strict_tanh(double x);
double strict_asin(double x);
double strict_acos(double x);
double strict_atan(double x);
double strict_atan2(double y, double x);
double strict_hypot(double x, double y);
double strict_pow(double base, double exponent);
}  // namespace skiff
