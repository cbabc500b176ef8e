#pragma once
#include "vector/vector.h"

namespace skiff {
/// Spark's `xxhash64` of a row of a flat vector that is not narrow.
uint64_t xxhash64_of(const Vector& vector, RowIndex row);
}  // namespace skiff
