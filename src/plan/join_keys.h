#pragma once
#include "plan/plans.h"

namespace skiff {
/// An equality between an expression of a join's left side and one of its right.
struct JoinKey {
  ExprPtr left;
  ExprPtr right;
  bool null_safe;

  const ExprPtr& of(Side side) const { return side == Side::kLeft ? left : right; }
};

struct JoinKeys {
  std::vector<JoinKey> keys;
  Exprs residual;  ///< The condition's other terms.
};

JoinKeys split_join_keys(const ExprPtr& condition, const Plan& left, const Plan& right);

Exprs keys_of(const std::vector<JoinKey>& keys, Side side);

/// Whether the join can hold its left side in memory, as every join can its right.
inline bool may_swap(const Join& join) { return !join.membership && join.kind != JoinKind::kSingle; }
inline Side other_side(Side side) { return side == Side::kLeft ? Side::kRight : Side::kLeft; }
/// Whether the side's rows without a match reach the output, in some form.
bool keeps_unmatched(JoinKind kind, Side side);
/// Whether the join gives left rows alone, by whether they have a match.
inline bool is_existence(JoinKind kind) {
  return kind == JoinKind::kSemi || kind == JoinKind::kAnti || kind == JoinKind::kMark;
}
}  // namespace skiff
