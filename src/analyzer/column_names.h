#pragma once
#include <string>
#include <unordered_map>

#include "plan/unresolved_expressions.h"
#include "types/sql_settings.h"

namespace skiff {
/// What only resolving an expression tells of its name, by unresolved node.
struct Spellings {
  /// Of names, stars and subqueries: `t.a` is "a", but `s.a` is "s.a".
  std::unordered_map<const Expr*, std::string> texts;
  /// Of operands, which decide how an operator is spelled: `d + 1` is "date_add(d, 1)".
  std::unordered_map<const Expr*, Type> types;
};

/// The name that Spark gives to the column of an unresolved expression without an alias.
std::string column_name(const ExprPtr& expr, const Spellings& spellings, const SqlSettings& settings);
/// How the expression shows within another's name.
std::string spell(const ExprPtr& expr, const Spellings& spellings, const SqlSettings& settings);
/// `outer_names` are the columns that the subquery reads from enclosing queries.
std::string subquery_name(const UnresolvedSubquery& subquery, const std::vector<std::string>& outer_names,
                          const Spellings& spellings, const SqlSettings& settings);
}  // namespace skiff
