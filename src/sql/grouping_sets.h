#pragma once
#include <vector>

#include "plan/unresolved_plans.h"

namespace skiff {
/// Each set holds indexes into `Grouping::keys`.
using GroupingSets = std::vector<std::vector<size_t>>;
constexpr int kMaxGroupingSets = 1 << 16;

/// Every set of `left` joined with every set of `right`.
GroupingSets cross(const GroupingSets& left, const GroupingSets& right);
GroupingSets roll_up(const GroupingSets& levels);
GroupingSets cube(const GroupingSets& dimensions);
ExprPtr without_alias(const ExprPtr& expr);
/// Adds the key, without its alias, if it is new.
size_t key_index(Grouping& grouping, const ExprPtr& key);
}  // namespace skiff
