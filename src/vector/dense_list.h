#pragma once
#include "vector/vector.h"

namespace skiff {
/// Arrays or maps whose elements lie end to end in row order, with none to spare: work done on `elements`
/// touches only what the rows hold.
struct DenseList {
  /// From a vector of any encoding.
  explicit DenseList(const VectorPtr& vector);

  RowIndex rows() const { return list->size; }
  bool is_null(RowIndex row) const { return list->is_null(row); }
  /// A null row's is empty.
  ListRange range(RowIndex row) const { return list->data<ListRange>()[row]; }
  /// The row that each element belongs to.
  Selection owners() const;
  /// The same rows over as many other elements, of any encoding.
  VectorPtr with_elements(const Type& type, const VectorPtr& replacement) const;

  VectorPtr list;
  VectorPtr elements;
};

/// A flat struct vector, or a map's entries, from fields of any encoding.
VectorPtr make_struct(const Type& type, const std::vector<VectorPtr>& fields, RowIndex rows);
}  // namespace skiff
