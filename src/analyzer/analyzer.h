#pragma once
#include "catalog/name_rules.h"
#include "plan/node.h"
#include "types/sql_settings.h"
#include "types/value.h"

namespace skiff {
class Catalog;
struct CacheKey;

/// Resolves a query: names, types and coercions, with Spark's column names, nullability and analysis errors.
/// The result holds only the nodes of plan/plans.h and plan/expressions.h. Runs on a driver thread.
PlanPtr analyze(const PlanPtr& plan, const Catalog& catalog, const SqlSettings& settings,
                const NameRules& names = {});
/// The same for an expression that reads no column.
ExprPtr analyze_expression(const ExprPtr& expr, const Catalog& catalog, const SqlSettings& settings,
                           const NameRules& names);
/// The value of an expression that reads no column, if it is constant.
std::optional<Value> analyze_constant(const ExprPtr& expr, const Catalog& catalog,
                                      const SqlSettings& settings, const NameRules& names = {});
/// How later queries will know an unresolved DataFrame or table that is cached.
CacheKey cache_key(const PlanPtr& plan, const Catalog& catalog, const SqlSettings& settings);
}  // namespace skiff
