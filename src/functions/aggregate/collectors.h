#pragma once
#include "functions/function.h"

namespace skiff {
/// Makes each group's result from a flat vector with a list for each.
using FinishLists = std::function<VectorPtr(const VectorPtr& lists)>;
/// An aggregate function that keeps its first argument's values, but for nulls, until the end.
AggregateFunction collecting(Signature signature, const FinishLists& finish);

/// The function as `name(DISTINCT ...)`: it sees each row of arguments once for a group.
AggregateFunction with_distinct(const AggregateFunction& function);
}  // namespace skiff
