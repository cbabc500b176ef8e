#pragma once
#include "analyzer/expression_resolver.h"

namespace skiff {
/// Gives a PendingWindow.
ExprPtr resolve_window(const UnresolvedWindow& window, ExpressionResolver& resolver);
/// Replaces each PendingWindow in `exprs` by a column, and returns `input` with the nodes that give those.
PlanPtr extract_windows(PlanPtr input, Exprs& exprs);
/// Each row's place among all, from 0.
ExprPtr row_index(const SqlSettings& settings);
}  // namespace skiff
