#include "analyzer/pending.h"

#include "analyzer/pending_argument.h"
#include "analyzer/scope.h"
#include "plan/node_ops.h"
#include "plan/rewrite.h"

namespace skiff {
SKIFF_EXPR(PendingWindow);
SKIFF_EXPR(PendingGrouping);
SKIFF_EXPR(PendingArgument);

bool has_window(const ExprPtr& expr) {
  return any_expr(expr, [](const Expr& node) { return node.is<PendingWindow>(); });
}

bool has_aggregate(const ExprPtr& expr) {
  return any_expr(expr,
                  [](const Expr& node) { return node.is<AggregateCall>() || node.is<PendingGrouping>(); });
}

void refuse_pending(const ExprPtr& expr, std::string_view clause) {
  if (any_expr(expr, [](const Expr& node) { return node.is<PendingGrouping>(); }))
    throw_analysis("UNSUPPORTED_GROUPING_EXPRESSION", "`grouping` needs GROUPING SETS, ROLLUP or CUBE.");
  if (has_pending(expr))
    throw_analysis("UNSUPPORTED_EXPR_FOR_OPERATOR",
                   str_cat(clause, " cannot hold this aggregate or window function."));
}
}  // namespace skiff
