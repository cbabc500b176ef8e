#pragma once
#include <span>

#include "vector/vector.h"

namespace skiff::parquet {
/// Some values of a leaf, none of them null: these rows of a flat vector.
struct LeafPiece {
  const Vector* flat;
  std::vector<RowIndex> rows;
};

/// One leaf of a column, as Parquet stores it.
struct ShreddedLeaf {
  uint32_t defined_level = 0;
  uint32_t repeated_level = 0;
  size_t entries = 0;
  size_t values = 0;
  std::vector<uint32_t> definitions;  ///< Empty if all are `defined_level`.
  std::vector<uint32_t> repetitions;  ///< Empty if `repeated_level` is 0.
  std::vector<LeafPiece> pieces;
};

/// Whether the file declares a field optional. A void field always is.
inline bool is_optional(const Field& field) { return field.nullable || field.type.is(TypeId::kNull); }

/// The leaves of one column of some batches, in the schema's order. They point into the batches.
std::vector<ShreddedLeaf> shred_column(const Field& field, std::span<const Batch> batches, size_t column);
}  // namespace skiff::parquet
