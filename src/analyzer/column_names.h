#pragma once
#include <string>
#include <unordered_map>

#include "plan/node.h"
#include "types/sql_settings.h"

namespace skiff {
/// How unresolved names and stars are spelled, which only resolving them tells: `t.a` is "a", but `s.a`
/// "s.a".
using Spellings = std::unordered_map<const Expr*, std::string>;
/// The spelling of an UnresolvedExtract that takes a field, and not an element.
constexpr std::string_view kFieldAccess = ".";

/// The name that Spark gives to the column of an unresolved expression without an alias.
std::string column_name(const ExprPtr& expr, const Spellings& spellings, const SqlSettings& settings);
}  // namespace skiff
