#pragma once
#include "plan/node.h"
#include "types/sql_settings.h"

// How a value becomes that of a declared column.
namespace skiff {
enum class FieldMatch : uint8_t { kByPosition, kByName };

/// Whether no value of `from` loses anything as a `to`.
bool can_up_cast(const Type& from, const Type& to);
/// Whether the ANSI policy lets a `from` be stored as a `to`.
bool can_store(const Type& from, const Type& to);
/// The value cast for `column` as spark.sql.storeAssignmentPolicy says, with its lengths checked.
ExprPtr assign_to(ExprPtr value, const Field& column, FieldMatch match, const SqlSettings& settings);
/// Pads the CHARs in a value of the type `declared`, which another program may have stored short.
ExprPtr pad_chars(const ExprPtr& value, const Type& declared);
/// Pads a constant or a CHAR column that is compared with a longer one, in place.
void pad_compared_chars(Exprs& operands);
}  // namespace skiff
