#pragma once
#include "plan/unresolved_plans.h"

// Joins that keep only the best matches of each left row.
namespace skiff {
/// `JOIN ... NEAREST count BY DISTANCE ranking`. A pair whose ranking is null is no match.
struct UnresolvedNearestJoin {
  PlanPtr left;
  PlanPtr right;
  JoinKind kind;
  ExprPtr ranking;
  int64_t count;
  bool greatest;  ///< BY SIMILARITY.
  SKIFF_FIELDS(left, right, kind, ranking, count, greatest)
};

/// The one right row whose time is closest to the left row's.
struct UnresolvedAsOfJoin {
  enum class Direction : uint8_t { kBackward, kForward, kNearest };
  UnresolvedJoin join;
  ExprPtr left_time;
  ExprPtr right_time;
  ExprPtr tolerance;  ///< Or null.
  bool allow_exact_matches;
  Direction direction;
  SKIFF_FIELDS(join, left_time, right_time, tolerance, allow_exact_matches, direction)
};
}  // namespace skiff
