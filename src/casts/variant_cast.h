#pragma once
#include "casts/conversion.h"
#include "types/variant_builder.h"
#include "vector/builder.h"

namespace skiff {
/// Whether a variant can be made of, or cast to, the type. A cast to a variant takes no struct or map.
bool suits_variant(const Type& type, bool objects);
/// Appends a row of a flat vector of a type that `suits_variant`. `type` has the names of the fields.
void append_to_variant(const Vector& flat, RowIndex row, const Type& type, VariantBuilder& out);
/// Appends a variant as `type`, which is the conversion's target or a part of it. What does not fit raises
/// INVALID_VARIANT_CAST, or is null in the mode kTry.
void append_from_variant(const Variant& variant, const Type& type, const Conversion& conversion,
                         VectorBuilder& out);
/// To or from a variant, a geometry or a geography.
CastKernel convert_packed(const Conversion& conversion);
}  // namespace skiff
