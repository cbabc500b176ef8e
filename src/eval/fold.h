#pragma once
#include "plan/node.h"
#include "types/value.h"

namespace skiff {
/// Whether a resolved expression has one value for all rows: it is deterministic and holds no free column,
/// aggregate, window or subquery.
bool is_foldable(const ExprPtr& expr);
/// The value of a foldable expression, from the same kernels that run on batches. Throws what they throw.
Value evaluate_constant(const ExprPtr& expr);
}  // namespace skiff
