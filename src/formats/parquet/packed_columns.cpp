#include "formats/parquet/packed_columns.h"

#include <algorithm>

#include "errors/str_cat.h"
#include "formats/parquet/damage.h"
#include "types/nested_types.h"
#include "types/spatial.h"
#include "types/variant_builder.h"
#include "vector/builder.h"
#include "vector/lift.h"
#include "vector/packed_structs.h"
#include "vector/rearrange.h"

namespace skiff::parquet {
namespace {
bool holds_packed(const Type& type) {
  return is_packed_struct(type) || std::ranges::any_of(type.fields(), holds_packed, &Field::type);
}

/// The group's field of that name, if it has one and it is not null in this row.
const Vector* present_field(const Vector& group, RowIndex row, std::string_view name) {
  const Schema& fields = group.type.fields();
  const auto found = std::ranges::find(fields, name, &Field::name);
  const Vector* field = found == fields.end() ? nullptr : group.children[found - fields.begin()].get();
  return field != nullptr && !field->is_null(row) ? field : nullptr;
}

std::string_view binary_at(const Vector& field, RowIndex row) {
  require(field.physical == Physical::kString, "a variant's value or metadata is not binary");
  return field.data<StringView>()[row].view();
}

/// Appends the value that a group of `value` and `typed_value` holds.
void unshred(const Vector& group, RowIndex row, std::string_view metadata, VariantBuilder& out) {
  const Vector* typed = present_field(group, row, "typed_value");
  const Vector* rest = present_field(group, row, "value");
  const auto untyped = rest ? std::optional(Variant(metadata, binary_at(*rest, row))) : std::nullopt;
  if (!typed) return untyped ? out.append(*untyped) : out.append_null();
  if (!typed->type.is_nested()) return out.append_scalar(value_at(*typed, row));
  const VariantBuilder::Open opened = out.open();
  if (typed->physical == Physical::kList) {
    const ListRange range = typed->data<ListRange>()[row];
    for (RowIndex i = 0; i < range.size; ++i) {
      out.start_element();
      unshred(*typed->children[0], range.offset + i, metadata, out);
    }
    return out.close_array(opened);
  }
  for (size_t i = 0; i < typed->children.size(); ++i) {
    const Vector& member = *typed->children[i];
    if (!present_field(member, row, "typed_value") && !present_field(member, row, "value")) continue;
    out.start_member(typed->type.fields()[i].name);
    unshred(member, row, metadata, out);
  }
  require(!untyped || untyped->kind() == VariantKind::kObject,
          "a shredded object's other members are no object");
  for (size_t i = 0; untyped && i < untyped->size(); ++i) {
    out.start_member(untyped->key(i));
    out.append(untyped->item(i));
  }
  require(out.close_object(opened), "a shredded object has a key twice");
}
}  // namespace

Type as_stored(const Type& type) {
  if (!holds_packed(type)) return type;
  if (!type.is_nested()) return is_spatial(type) ? TypeId::kBinary : unpacked_type(type);
  Schema fields = type.fields();
  for (Field& field : fields) field.type = as_stored(field.type);
  return with_fields(type, std::move(fields));
}

VectorPtr as_stored(const VectorPtr& vector) {
  if (!holds_packed(vector->type)) return vector;
  const VectorPtr flat = flatten(vector);
  if (is_spatial(flat->type)) return unpack_structs(*flat)->children[1];
  if (flat->type.is(TypeId::kVariant)) return unpack_structs(*flat);
  const auto stored = std::make_shared<Vector>(*flat);
  stored->type = as_stored(flat->type);
  for (VectorPtr& child : stored->children) child = as_stored(child);
  return stored;
}

VectorPtr from_stored(const VectorPtr& stored, const Type& type) {
  const VectorPtr flat = flatten(stored);
  if (is_spatial(type))
    return run_kernel(lift([&type](std::string_view wkb) {
                        return spatial_slot(type.srid(), rewrite_wkb(wkb, type.id()));
                      }),
                      {flat}, type);
  VectorBuilder out(type, flat->size);
  VariantBuilder builder;
  for (RowIndex row = 0; row < flat->size; ++row) {
    if (flat->is_null(row)) {
      out.append_null();
      continue;
    }
    const Vector* metadata = present_field(*flat, row, "metadata");
    require(metadata != nullptr, "a variant has no metadata");
    const Vector* value = present_field(*flat, row, "value");
    if (value && !present_field(*flat, row, "typed_value")) {
      out.append_string(str_cat(Variant(binary_at(*metadata, row), {}).metadata(), binary_at(*value, row)));
    } else {
      unshred(*flat, row, binary_at(*metadata, row), builder);
      out.append_string(builder.finish());
    }
  }
  return out.finish();
}
}  // namespace skiff::parquet
