#pragma once
#include "analyzer/analysis.h"
#include "plan/unresolved_pivots.h"

// Each is resolved as a SELECT over its input.
namespace skiff {
Relation resolve(const UnresolvedPivot& node, Analysis& analysis);
Relation resolve(const UnresolvedUnpivot& node, Analysis& analysis);
}  // namespace skiff
