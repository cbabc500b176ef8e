#include "functions/collection/sorting.h"

#include <algorithm>
#include <numeric>

#include "vector/rearrange.h"

namespace skiff {
VectorPtr sorted_elements(const DenseList& list, SortOrder order) {
  const Vector& elements = *list.elements;
  const std::vector<uint64_t> prefixes = sort_prefixes(elements, order);
  std::vector<RowIndex> rows(elements.size);
  std::ranges::iota(rows, 0);
  for (RowIndex row = 0; row < list.rows(); ++row) {
    std::ranges::sort(std::span(rows).subspan(list.range(row).offset, list.range(row).size),
                      [&](RowIndex left, RowIndex right) {
                        if (prefixes[left] != prefixes[right]) return prefixes[left] < prefixes[right];
                        const int sign = compare_in_order(elements, left, elements, right, order);
                        return sign != 0 ? sign < 0 : left < right;
                      });
  }
  return take(elements, rows);
}
}  // namespace skiff
