#include "vector/dense_list.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "vector/rearrange.h"

namespace skiff {
DenseList::DenseList(const VectorPtr& vector) {
  const VectorPtr source = flatten(vector);
  const auto* ranges = source->data<ListRange>();
  const MutableVectorPtr dense = make_flat(source->type, source->size);
  auto* placed = dense->data<ListRange>();
  size_t total = 0;
  bool in_place = true;
  for (RowIndex row = 0; row < source->size; ++row) {
    placed[row] = {static_cast<RowIndex>(total), source->is_null(row) ? 0 : ranges[row].size};
    in_place = in_place && (placed[row].size == 0 || ranges[row].offset == total);
    total += placed[row].size;
  }
  if (total >= kNoRow) throw unsupported("over four billion array elements in one batch");
  elements = source->children[0];
  if (!in_place || total != elements->size) {
    std::vector<RowIndex> picked;
    picked.reserve(total);
    for (RowIndex row = 0; row < source->size; ++row) {
      for (RowIndex i = 0; i < placed[row].size; ++i) picked.push_back(ranges[row].offset + i);
    }
    elements = take(*elements, picked);
  }
  dense->validity = source->validity;
  dense->children = {elements};
  list = dense;
}

Selection DenseList::owners() const {
  Selection owners{elements->size, Buffer::of<RowIndex>(elements->size)};
  for (RowIndex row = 0; row < rows(); ++row)
    std::fill_n(owners.rows.as<RowIndex>() + range(row).offset, range(row).size, row);
  return owners;
}

VectorPtr DenseList::with_elements(const Type& type, const VectorPtr& replacement) const {
  const auto result = std::make_shared<Vector>(*list);
  result->type = type;
  result->children = {flatten_wide(replacement)};
  return result;
}

VectorPtr make_struct(const Type& type, const std::vector<VectorPtr>& fields, RowIndex rows) {
  const MutableVectorPtr result = make_flat(type, rows);
  for (const VectorPtr& field : fields) result->children.push_back(flatten_wide(field));
  return result;
}
}  // namespace skiff
