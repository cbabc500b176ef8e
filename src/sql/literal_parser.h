#pragma once
#include <optional>

#include "sql/token_cursor.h"
#include "types/value.h"

namespace skiff {
/// The literal that comes next, if one does. A minus sign before a number is part of it.
std::optional<Value> read_literal(TokenCursor& in);
}  // namespace skiff
