#pragma once

// Spark takes these from Java's StrictMath, whose last digit is fixed by its method of approximation and
// often differs from the C library's: exp(1) is 2.7182818284590455.
namespace skiff {
double strict_exp(double x);
double strict_log(double x);
double strict_log10(double x);
}  // namespace skiff
