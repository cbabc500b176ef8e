#pragma once
#include "vector/vector.h"

namespace skiff {
/// Whether the vector's values are integers that fit 64 bits.
bool has_long_values(const Vector& vector);
/// Such a vector of any encoding as flat 64-bit integers.
VectorPtr as_longs(const VectorPtr& vector);
}  // namespace skiff
