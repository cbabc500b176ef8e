#pragma once
#include <span>

#include "vector/vector.h"

namespace skiff {
/// In `take_or_null`, stands for a null row.
constexpr RowIndex kNoRow = ~RowIndex{0};

/// The vector as a flat one, which may be narrow. A flat vector is returned as it is.
VectorPtr flatten(const VectorPtr& vector);
/// The vector as a flat one of `type.physical()`.
VectorPtr flatten_wide(const VectorPtr& vector);

/// The selected rows, in any order, as a dictionary over the same values: none is copied.
VectorPtr select_rows(const VectorPtr& vector, const Selection& rows);
Batch select_rows(const Batch& batch, const Selection& rows);
/// `size` rows from `offset`. A flat vector stays flat and shares its slots.
VectorPtr slice_rows(const VectorPtr& vector, RowIndex offset, RowIndex size);
Batch slice_rows(const Batch& batch, RowIndex offset, RowIndex size);

/// A flat copy of the given rows of any vector. String bytes and list children are shared.
MutableVectorPtr take(const Vector& vector, std::span<const RowIndex> rows);
MutableVectorPtr take_or_null(const Vector& vector, std::span<const RowIndex> rows);

/// One flat vector of `type` from vectors of its shape. It is narrow if all parts are.
VectorPtr concatenate(const Type& type, std::span<const VectorPtr> parts);
/// The same values, holding no string bytes or list elements beyond their own: for keeping past the batch.
/// A dictionary over a small `reused` base stays one; all else becomes flat.
VectorPtr compact(const VectorPtr& vector);
/// About the bytes that the rows take once compacted.
size_t byte_size(const Vector& vector);
size_t byte_size(const Batch& batch);

/// The same data under another type of the same layout.
VectorPtr with_type(const VectorPtr& vector, const Type& type);
/// The rows that are not null in both bitmaps, either of which may be absent. May return one of them.
Buffer intersect_validity(const Buffer& left, const Buffer& right, RowIndex rows);
/// The flat vector with further rows null: those that are 0 in `validity`. Reaches into a struct's fields.
VectorPtr with_nulls(const VectorPtr& flat, const Buffer& validity);
}  // namespace skiff
