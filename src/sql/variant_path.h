#pragma once
#include "plan/node.h"
#include "sql/token_cursor.h"

namespace skiff {
/// Reads what follows the colon of `value:name[0]['other']`. The result is named after the last key.
ExprPtr read_variant_extraction(TokenCursor& in, size_t first, const ExprPtr& value);
/// Whether it is such a result, whose alias the user did not write.
bool is_variant_extraction(const ExprPtr& expr);
}  // namespace skiff
