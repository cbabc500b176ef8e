#pragma once
#include "plan/expressions.h"
#include "vector/vector.h"

// The kernels of comparisons. Operands are flat or constant, of one shape and size.
namespace skiff {
VectorPtr compare_vectors(CompareOp op, VectorPtr left, VectorPtr right);

/// Whether each value is among `sorted`, a flat vector in ascending order without nulls.
MutableVectorPtr find_in_sorted(const VectorPtr& values, const VectorPtr& sorted);

/// A byte a row of a vector of any encoding: 1 where it is null.
Buffer null_flags(const Vector& vector);
/// A byte a row of a boolean vector of any encoding: 1 where it is true. May share the vector's memory.
Buffer true_flags(const Vector& vector);
/// The rows whose byte is not 0.
Selection flagged_rows(const Buffer& flags, RowIndex rows);
/// The flags as a boolean vector.
MutableVectorPtr boolean_vector(Buffer flags, RowIndex rows);
/// The opposite flags, in new memory.
Buffer inverted(const Buffer& flags, RowIndex rows);
}  // namespace skiff
