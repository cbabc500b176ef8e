#pragma once
#include "types/type.h"

namespace skiff {
/// An array, map or struct like `type`, over other fields.
inline Type with_fields(const Type& type, Schema fields) {
  if (fields == type.fields()) return type;
  if (type.is(TypeId::kArray)) return Type::array(fields[0].type, fields[0].nullable);
  if (type.is(TypeId::kMap)) return Type::map(fields[0].type, fields[1].type, fields[1].nullable);
  return Type::structure(std::move(fields));
}
}  // namespace skiff
