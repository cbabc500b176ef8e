#pragma once
#include "optimizer/estimates.h"

namespace skiff {
/// The most relations that are ordered together.
constexpr size_t kMaxJoinedRelations = 64;

struct JoinCondition {
  ExprPtr expr;
  /// The relations that the user joined up to it. If it can raise, it waits for them all, as they may drop
  /// the rows that it raises on.
  size_t first_relation;
  size_t end_relation;
};

/// The cheapest tree of inner joins of `relations` under `conditions`: by dynamic programming over subsets,
/// or greedily if there are many. Each join's build side is on its right.
PlanPtr cheapest_join_tree(const std::vector<PlanPtr>& relations,
                           const std::vector<JoinCondition>& conditions, Estimator& estimator);
}  // namespace skiff
