#pragma once
#include "vector/kernel.h"

// Integer and decimal arithmetic in unchecked 64-bit loops. Each function takes flat or constant vectors, and
// gives null unless the values are small enough that nothing can overflow; the caller then checks each row.
namespace skiff {
/// The least `bits` above 0 for which every slot lies in [-2^bits, 2^bits), or a bound that is already known.
int magnitude_of(const Vector& integers);
/// The same for one value.
int magnitude_of(Int128 value);

/// `arguments[0] * factor`, if it stays within `max_bits`.
VectorPtr narrow_scale(const KernelCall& call, Int128 factor, int max_bits);
/// `arguments[0] * left_factor + arguments[1] * right_factor`.
VectorPtr narrow_sum(const KernelCall& call, Int128 left_factor, Int128 right_factor);
/// `arguments[0] * arguments[1]`.
VectorPtr narrow_product(const KernelCall& call);
/// `arguments[0] / 10^scale` as doubles, if they are exact.
VectorPtr narrow_to_double(const KernelCall& call, int scale);
}  // namespace skiff
