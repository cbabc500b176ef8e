#pragma once
#include "plan/rewrite.h"

// What an expression gives on the rows that an outer join pads with `nulls`.
namespace skiff {
/// Whether it must be null.
bool is_null_with(const ExprPtr& expr, const ColumnSet& nulls);
/// Whether it cannot be true.
bool rejects_nulls(const ExprPtr& condition, const ColumnSet& nulls);
}  // namespace skiff
