#include "formats/parquet/column_reader.h"

#include "formats/parquet/packed_columns.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff::parquet {
namespace {
/// The vectors of nulls on one thread share their bytes, as a struct may have many fields that are not read.
VectorPtr flat_nulls(const Type& type, RowIndex size) {
  thread_local Buffer zeros;
  const size_t bytes = (size + size_t{1}) * sizeof(StringView);
  if (zeros.size() < bytes) zeros = Buffer::filled(bytes, 0);
  const Physical physical = type.physical();
  auto nulls = std::make_shared<Vector>(Vector{.type = type,
                                               .physical = physical,
                                               .size = size,
                                               .values = zeros.slice(0, size * slot_bytes(physical)),
                                               .validity = zeros.slice(0, Vector::validity_bytes(size))});
  if (physical == Physical::kList) nulls->children.push_back(flat_nulls(type.element(), 0));
  for (size_t i = 0; physical == Physical::kStruct && i < type.fields().size(); ++i)
    nulls->children.push_back(flat_nulls(type.fields()[i].type, size));
  if (size == 0) nulls->validity = {};
  return nulls;
}

/// Each list's run of elements. Returns the number of elements.
RowIndex fill_list_ranges(const LeafRows& leaf, const SchemaNode& node, ListRange* ranges) {
  RowIndex lists = 0;
  RowIndex elements = 0;
  bool is_open = false;
  for (size_t i = 0; i < leaf.definitions.size(); ++i) {
    const bool is_element = starts_row(leaf, i, node.children[0]);
    if (starts_row(leaf, i, node)) {
      ranges[lists++] = {.offset = elements, .size = 0};
      is_open = is_element;
    }
    if (!is_element) continue;
    require(is_open, "a page has an element outside any list");
    ++ranges[lists - 1].size;
    ++elements;
  }
  return elements;
}

VectorPtr packed_if_asked(const VectorPtr& stored, const ColumnPlan& plan) {
  return plan.packed ? from_stored(stored, *plan.packed) : stored;
}

/// Builds the flat vector of `size` rows for `plan`, taking its leaves from the front of `leaves`.
VectorPtr assemble(const ColumnPlan& plan, RowIndex size, std::span<const LeafRows>& leaves) {
  constexpr const char* kDisagree = "the leaves of a nested column disagree about its shape";
  if (plan.node == nullptr) return flat_nulls(plan.type, size);
  const LeafRows& first_leaf = leaves.front();
  if (plan.children.empty()) {
    leaves = leaves.subspan(1);
    if (!plan.has_values()) return flat_nulls(plan.type, size);
    require(first_leaf.values->size == size, kDisagree);
    return packed_if_asked(first_leaf.values, plan);
  }
  NodeRows rows = find_rows(first_leaf, *plan.node);
  require(rows.size == size, kDisagree);
  const MutableVectorPtr vector = make_flat(plan.type, size);
  vector->validity = std::move(rows.validity);
  if (plan.type.is(TypeId::kStruct)) {
    for (const ColumnPlan& child : plan.children) {
      const VectorPtr field = assemble(child, size, leaves);
      // Only the first leaf's levels were consulted, and a damaged file's others may differ.
      vector->children.push_back(vector->validity ? with_nulls(field, vector->validity) : field);
    }
    vector->children.resize(plan.type.fields().size());
    return packed_if_asked(vector, plan);
  }
  const RowIndex elements = fill_list_ranges(first_leaf, *plan.node, vector->data<ListRange>());
  vector->children.push_back(assemble(plan.children[0], elements, leaves));
  require(!plan.type.is(TypeId::kMap) || elements == 0 || !vector->children[0]->children[0]->validity,
          "a map has a null key");
  return vector;
}
}  // namespace

ColumnReader::ColumnReader(const InputFile& file, const RowGroup& group, const ColumnPlan& plan)
    : plan_(&plan) {
  if (!plan.type.is(TypeId::kNull)) add_leaves(file, group, plan);
}

void ColumnReader::add_leaves(const InputFile& file, const RowGroup& group, const ColumnPlan& plan) {
  if (plan.node != nullptr && plan.children.empty())
    leaves_.emplace_back(file, group.chunks[plan.node->leaf], plan);
  for (const ColumnPlan& child : plan.children) add_leaves(file, group, child);
}

VectorPtr ColumnReader::read(int64_t first_row, const Selection& rows) {
  if (leaves_.empty()) return constant_of(Value(plan_->type), rows.size);
  if (plan_->has_values()) return packed_if_asked(leaves_[0].read_selected(first_row, rows), *plan_);

  const RowIndex first = rows[0];
  const RowIndex span = rows[rows.size - 1] - first + 1;
  std::vector<LeafRows> leaves;
  leaves.reserve(leaves_.size());
  for (LeafReader& leaf : leaves_) leaves.push_back(leaf.read_nested(first_row + first, span));
  std::span<const LeafRows> rest(leaves);
  VectorPtr all = assemble(*plan_, span, rest);
  if (span == rows.size) return all;
  Buffer codes = Buffer::of<RowIndex>(rows.size);
  for (RowIndex i = 0; i < rows.size; ++i) codes.as<RowIndex>()[i] = rows[i] - first;
  return make_dictionary(std::move(all), std::move(codes), rows.size);
}
}  // namespace skiff::parquet
