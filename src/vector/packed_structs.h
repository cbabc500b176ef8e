#pragma once
#include "vector/vector.h"

// Variants and spatial values are one string a row here, but structs in Arrow and Parquet.
namespace skiff {
bool is_packed_struct(const Type& type);
/// struct<value, metadata> for a variant, and struct<srid, wkb> for the others.
Type unpacked_type(const Type& type);
/// Both take and give flat vectors. Packing checks the values.
VectorPtr unpack_structs(const Vector& packed);
VectorPtr pack_structs(const Vector& structs, const Type& type);
}  // namespace skiff
