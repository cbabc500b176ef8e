#pragma once
#include "codecs/record_options.h"
#include "vector/vector.h"

namespace skiff {
inline constexpr size_t kSpelledScalarBytes = 64;

/// Writes what `scalar_text` gives for a row of a flat vector, using up to kSpelledScalarBytes, and returns
/// the end; or null for a value that it leaves to `spell_scalar`, as it does all that are not finite.
using QuickSpeller = char* (*)(char* next, const Vector& flat, RowIndex row, const RecordOptions& options);
/// Null if there is none for the vector.
QuickSpeller quick_speller(const Vector& flat, const RecordOptions& options);

/// Appends what `scalar_text` gives for a row of a flat vector, for the common types without allocating.
void spell_scalar(const Vector& flat, RowIndex row, const RecordOptions& options, std::string& out);
}  // namespace skiff
