#pragma once
#include "vector/dense_list.h"
#include "vector/sort.h"

namespace skiff {
/// The elements, sorted within each list.
VectorPtr sorted_elements(const DenseList& list, SortOrder order);
}  // namespace skiff
