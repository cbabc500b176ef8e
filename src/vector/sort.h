#pragma once
#include <span>

#include "vector/vector.h"

namespace skiff {
struct SortOrder {
  bool ascending = true;
  bool nulls_first = true;
};

/// `compare_rows` under a sort order.
int compare_in_order(const Vector& left, RowIndex left_row, const Vector& right, RowIndex right_row,
                     SortOrder order);

/// For each row of a vector of any encoding, a number whose order never contradicts the rows' own.
std::vector<uint64_t> sort_prefixes(const Vector& vector, SortOrder order);

/// The rows in sorted order; equal rows keep theirs. The keys may have any encoding.
Selection sorted_rows(std::span<const VectorPtr> keys, std::span<const SortOrder> orders, RowIndex rows);
}  // namespace skiff
