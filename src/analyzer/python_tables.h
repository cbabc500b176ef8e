#pragma once
#include "analyzer/analysis.h"

// Calls of Python's table functions.
namespace skiff {
/// Empty if no such function is registered.
std::optional<Relation> resolve_registered_python_table(const UnresolvedTableFunction& call,
                                                        Analysis& analysis);
/// If the join's right side is such a call: its columns, on a plan that gives the left side's too. The
/// function sees each left row in turn, so it needs no join.
std::optional<Relation> apply_python_table(const UnresolvedJoin& node, const Relation& left,
                                           Analysis& analysis);
}  // namespace skiff
