#pragma once
#include "codecs/record_options.h"
#include "vector/vector.h"

namespace skiff {
/// Appends what `scalar_text` gives for a row of a flat vector, for the common types without allocating.
void spell_scalar(const Vector& flat, RowIndex row, const RecordOptions& options, std::string& out);
}  // namespace skiff
