#pragma once
#include <bit>
#include <cstdint>
#include <initializer_list>
#include <iterator>

// The steps that several of the functions in strict_math.h share.
namespace skiff {
/// ln 2 in two parts, of which the first times a small integer is exact.
constexpr double kLn2Head = 6.93147180369123816490e-01;
constexpr double kLn2Tail = 1.90821492927058770002e-10;

inline uint32_t upper_word(double x) { return std::bit_cast<uint64_t>(x) >> 32; }
inline double from_upper_word(uint32_t word) { return std::bit_cast<double>(uint64_t{word} << 32); }
inline double upper_half(double x) { return from_upper_word(upper_word(x)); }

/// By Horner's rule, with the constant term first.
inline double polynomial(double x, std::initializer_list<double> coefficients) {
  double sum = 0;
  for (auto term = std::rbegin(coefficients); term != std::rend(coefficients); ++term)
    sum = *term + (x * sum);
  return sum;
}

/// A number as `twos * ln 2 + head - tail`, with a rest of at most half of ln 2.
struct ReducedByLn2 {
  double twos;
  double head;
  double tail;
};
ReducedByLn2 reduce_by_ln2(double x);
/// The c for which exp(rest) is 1 + rest + rest * c / (2 - c).
double exp_curve(double rest);
}  // namespace skiff
