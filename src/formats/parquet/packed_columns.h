#pragma once
#include "vector/vector.h"

// In a file a variant is a group, and a spatial value its WKB.
namespace skiff::parquet {
/// The type, and the values of any encoding, with those in their place at every depth.
Type as_stored(const Type& type);
VectorPtr as_stored(const VectorPtr& vector);
/// The reverse, for one column of `type`. A variant's group may be shredded into typed columns.
VectorPtr from_stored(const VectorPtr& stored, const Type& type);
}  // namespace skiff::parquet
