#include "plan/unresolved_expressions.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_EXPR(UnresolvedName);
SKIFF_EXPR(UnresolvedStar);
SKIFF_EXPR(UnresolvedCall);
SKIFF_EXPR(NamedArgument);
SKIFF_EXPR(UnresolvedCast);
SKIFF_EXPR(UnresolvedAlias);
SKIFF_EXPR(UnresolvedExtract);
SKIFF_EXPR(UnresolvedLambda);
SKIFF_EXPR(UnresolvedWindow);
SKIFF_EXPR(UnresolvedSubquery);
}  // namespace skiff
