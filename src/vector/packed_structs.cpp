#include "vector/packed_structs.h"

#include "errors/str_cat.h"
#include "types/spatial.h"
#include "types/variant.h"
#include "vector/builder.h"

namespace skiff {
bool is_packed_struct(const Type& type) { return type.is(TypeId::kVariant) || is_spatial(type); }

Type unpacked_type(const Type& type) {
  if (is_spatial(type))
    return Type::structure({{"srid", TypeId::kInt, false}, {"wkb", TypeId::kBinary, false}});
  return Type::structure({{"value", TypeId::kBinary, false}, {"metadata", TypeId::kBinary, false}});
}

VectorPtr unpack_structs(const Vector& packed) {
  VectorBuilder out(unpacked_type(packed.type), packed.size);
  for (RowIndex row = 0; row < packed.size; ++row) {
    if (packed.is_null(row)) {
      out.append_null();
      continue;
    }
    const std::string_view slot = packed.data<StringView>()[row].view();
    if (is_spatial(packed.type)) {
      out.child(0).append_slot(srid_of_slot(slot));
      out.child(1).append_string(wkb_of_slot(slot));
    } else {
      const std::string_view metadata = Variant(slot).metadata();
      out.child(0).append_string(slot.substr(metadata.size()));
      out.child(1).append_string(metadata);
    }
    out.close_row();
  }
  return out.finish();
}

VectorPtr pack_structs(const Vector& structs, const Type& type) {
  VectorBuilder out(type, structs.size);
  for (RowIndex row = 0; row < structs.size; ++row) {
    const auto bytes = [&](size_t field) { return structs.children[field]->data<StringView>()[row].view(); };
    if (structs.is_null(row)) {
      out.append_null();
    } else if (is_spatial(type)) {
      out.append_string(spatial_slot(checked_srid(type.id(), structs.children[0]->data<int32_t>()[row]),
                                     rewrite_wkb(bytes(1), type.id())));
    } else {
      out.append_string(str_cat(Variant(bytes(1), {}).metadata(), bytes(0)));
    }
  }
  return out.finish();
}
}  // namespace skiff
