#include "analyzer/analyzer.h"

#include "analyzer/analysis.h"
#include "analyzer/expression_resolver.h"
#include "analyzer/pipes.h"
#include "analyzer/pivots.h"
#include "plan/unresolved_ranked_joins.h"

namespace skiff {
namespace {
template <class Node, class... Others>
Relation resolve_by_kind(const PlanPtr& plan, Analysis& analysis) {
  if (const auto* node = plan->as<Node>()) return resolve(*node, analysis);
  if constexpr (sizeof...(Others) > 0) {
    return resolve_by_kind<Others...>(plan, analysis);
  } else {
    return reuse(plan);
  }
}
}  // namespace

Relation resolve(const PlanPtr& plan, Analysis& analysis) try {
  Relation relation =
      resolve_by_kind<UnresolvedRelation, UnresolvedTableFunction, UnresolvedValues, UnresolvedWith,
                      UnresolvedSelect, UnresolvedWithColumns, UnresolvedRename, UnresolvedRenameColumns,
                      UnresolvedDrop, UnresolvedFilter, UnresolvedSort, UnresolvedLimit, UnresolvedTail,
                      UnresolvedRepartition, UnresolvedSample, UnresolvedHint, UnresolvedJoin,
                      UnresolvedSetOperation, UnresolvedDeduplicate, UnresolvedPivot, UnresolvedUnpivot,
                      UnresolvedPipe, UnresolvedNearestJoin, UnresolvedAsOfJoin>(plan, analysis);
  if (plan->plan_id) {
    // A filter shares its input's scope, but is another DataFrame.
    if (relation.scope.use_count() > 1) relation = make_relation(relation.plan, *relation.scope);
    analysis.frames.emplace(*plan->plan_id, relation.scope);
  }
  return relation;
} catch (SparkError& error) {
  error.at(plan->origin);
  throw;
}

Relation resolve_within(const PlanPtr& plan, const ScopePtr& outer, Analysis& analysis) {
  analysis.outer.push_back(outer);
  Relation relation = resolve(plan, analysis);
  analysis.outer.pop_back();
  return relation;
}

std::optional<Value> analyze_constant(const ExprPtr& expr, const Catalog& catalog,
                                      const SqlSettings& settings, const NameRules& names) {
  Analysis analysis{.catalog = catalog, .settings = settings, .names = names};
  return ExpressionResolver(analysis, std::make_shared<const Scope>()).resolve_constant(expr);
}

PlanPtr analyze(const PlanPtr& plan, const Catalog& catalog, const SqlSettings& settings, const NameRules& names) {
  Analysis analysis{.catalog = catalog, .settings = settings, .names = names};
  return resolve(plan, analysis).trimmed();
}

ExprPtr analyze_expression(const ExprPtr& expr, const Catalog& catalog, const SqlSettings& settings, const NameRules& names) {
  Analysis analysis{.catalog = catalog, .settings = settings, .names = names};
  return ExpressionResolver(analysis, std::make_shared<const Scope>()).resolve(expr);
}
}  // namespace skiff
