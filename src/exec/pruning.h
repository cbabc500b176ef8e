#pragma once
#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
/// Whether a condition that reads one column may be true for a row with these statistics.
bool may_be_true(const Expr& condition, const ColumnStatistics& statistics);
/// The only values for which such a condition can be true, if it names them.
std::optional<std::vector<Value>> sought_values(const Expr& condition);
}  // namespace skiff
