#pragma once
#include "vector/vector.h"

namespace skiff {
/// Spark's order of two rows of vectors of one shape and any encoding, as a sign: null first, NaN last and
/// equal to itself, -0.0 equal to 0.0.
int compare_rows(const Vector& left, RowIndex left_row, const Vector& right, RowIndex right_row);

/// A hash that is equal for rows that `compare_rows` finds equal, whatever their encoding or width.
uint64_t hash_row(const Vector& vector, RowIndex row);

/// Folds every row's `hash_row` into `hashes`, or sets them if this is the `first` key.
void hash_rows(const Vector& vector, uint64_t* hashes, bool first);

/// For collated strings, a flat vector of binaries that are ordered and equal as they are; else `vector`.
VectorPtr as_collation_keys(const VectorPtr& vector);

/// Spreads an integer over all 64 bits.
inline uint64_t hash_integer(uint64_t bits) {
  const UInt128 product = UInt128{bits ^ 0x2d358dccaa6c78a5ULL} * 0x9e3779b97f4a7c15ULL;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}
}  // namespace skiff
