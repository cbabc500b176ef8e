#pragma once
#include "optimizer/estimates.h"

namespace skiff {
/// The most relations that are ordered together.
constexpr size_t kMaxJoinedRelations = 64;

/// The cheapest tree of inner joins of `relations` under `conditions`: by dynamic programming over subsets,
/// or greedily if there are many. Each join's build side is on its right.
PlanPtr cheapest_join_tree(const std::vector<PlanPtr>& relations, const Exprs& conditions,
                           Estimator& estimator);
}  // namespace skiff
