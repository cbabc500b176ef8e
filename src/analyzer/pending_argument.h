#pragma once
#include "plan/node.h"

namespace skiff {
/// A function's body, in whose subqueries an aggregate is to stand. It can once the aggregation has made a
/// column of it, and then replaces this node.
struct PendingArgument {
  Attribute placeholder;
  ExprPtr argument;
  ExprPtr body;
  SKIFF_FIELDS(placeholder, argument, body)
};
}  // namespace skiff
