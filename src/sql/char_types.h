#pragma once
#include "types/sql_settings.h"

// CHAR and VARCHAR are the types of tables' columns only. A query sees a plain string, and the declared type
// in the column's metadata.
namespace skiff {
bool has_length_limit(const Type& type);
Type without_length_limits(const Type& type);
/// A table's column as a query sees it.
Field queried_field(Field field);
/// The reverse.
Field declared_field(Field field);
}  // namespace skiff
