#pragma once
#include "plan/plans.h"

// Resolved expressions that still wait for a plan node of their own. None leaves the analyzer.
namespace skiff {
struct PendingWindow {
  ExprPtr call;  ///< A WindowCall.
  Exprs partition;
  SortKeys order;
  SKIFF_FIELDS(call, partition, order)
};

/// `grouping(key)` or `grouping_id(keys)`.
struct PendingGrouping {
  Exprs keys;
  bool whole_id;
  SKIFF_FIELDS(keys, whole_id)
};

bool has_window(const ExprPtr& expr);
/// An aggregate call or a PendingGrouping.
bool has_aggregate(const ExprPtr& expr);
inline bool has_pending(const ExprPtr& expr) { return has_window(expr) || has_aggregate(expr); }
/// Throws UNSUPPORTED_EXPR_FOR_OPERATOR if the expression has either.
void refuse_pending(const ExprPtr& expr, std::string_view clause);
}  // namespace skiff
