#include "sql/grouping_sets.h"

#include <algorithm>

#include "plan/rewrite.h"
#include "plan/unresolved_expressions.h"
#include "sql/token_cursor.h"

namespace skiff {
GroupingSets cross(const GroupingSets& left, const GroupingSets& right) {
  if (left.size() * right.size() > kMaxGroupingSets) throw too_complex("grouping sets", kMaxGroupingSets);
  GroupingSets sets;
  for (const auto& start : left) {
    for (const auto& rest : right) {
      sets.push_back(start);
      sets.back().append_range(rest);
    }
  }
  return sets;
}

GroupingSets roll_up(const GroupingSets& levels) {
  GroupingSets sets{{}};
  for (const auto& level : levels) sets.push_back(cross({sets.back()}, {level})[0]);
  std::ranges::reverse(sets);
  return sets;
}

GroupingSets cube(const GroupingSets& dimensions) {
  GroupingSets sets{{}};
  for (const auto& dimension : dimensions) sets = cross(sets, {dimension, {}});
  return sets;
}

ExprPtr without_alias(const ExprPtr& expr) {
  const auto* alias = expr->as<UnresolvedAlias>();
  return alias ? without_alias(alias->child) : expr;
}

size_t key_index(Grouping& grouping, const ExprPtr& item) {
  const ExprPtr key = without_alias(item);
  for (size_t i = 0; i < grouping.keys.size(); ++i) {
    if (equal(grouping.keys[i], key)) return i;
  }
  grouping.keys.push_back(key);
  return grouping.keys.size() - 1;
}
}  // namespace skiff
