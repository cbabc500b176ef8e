#pragma once
#include "functions/function.h"

namespace skiff {
/// The function as `name(DISTINCT ...)`: it sees each row of arguments once for a group.
AggregateFunction with_distinct(const AggregateFunction& function);
}  // namespace skiff
