#include "plan/join_keys.h"

#include "plan/expressions.h"
#include "plan/rewrite.h"

namespace skiff {
JoinKeys split_join_keys(const ExprPtr& condition, const Plan& left, const Plan& right) {
  const ColumnSet left_ids = ids_of(left.output);
  const ColumnSet right_ids = ids_of(right.output);
  const auto belongs = [](const ExprPtr& expr, const ColumnSet& side) {
    return reads_only(expr, side) && !reads_only(expr, {});
  };
  JoinKeys split;
  for (const ExprPtr& term : conjuncts(condition)) {
    const auto* compare = term->as<Compare>();
    const bool null_safe = compare != nullptr && compare->op == CompareOp::kNullSafeEqual;
    const bool is_equality =
        compare != nullptr && (null_safe || compare->op == CompareOp::kEqual) && is_deterministic(term);
    if (is_equality && belongs(compare->left, left_ids) && belongs(compare->right, right_ids)) {
      split.keys.push_back({compare->left, compare->right, null_safe});
    } else if (is_equality && belongs(compare->right, left_ids) && belongs(compare->left, right_ids)) {
      split.keys.push_back({compare->right, compare->left, null_safe});
    } else {
      split.residual.push_back(term);
    }
  }
  return split;
}

Exprs keys_of(const std::vector<JoinKey>& keys, Side side) {
  Exprs exprs;
  for (const JoinKey& key : keys) exprs.push_back(key.of(side));
  return exprs;
}

bool keeps_unmatched(JoinKind kind, Side side) {
  if (side == Side::kRight) return kind == JoinKind::kRight || kind == JoinKind::kFull;
  return kind != JoinKind::kInner && kind != JoinKind::kRight && kind != JoinKind::kSemi;
}
}  // namespace skiff
