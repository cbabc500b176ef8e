#include "analyzer/analyzer.h"

#include "analyzer/analysis.h"
#include "analyzer/expression_resolver.h"
#include "analyzer/file_reads.h"
#include "analyzer/pipes.h"
#include "analyzer/pivots.h"
#include "catalog/catalog.h"
#include "plan/observation.h"
#include "plan/python.h"
#include "plan/python_tables.h"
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

/// A table's or view's columns carry its full name.
std::string cache_name(const Relation& table) {
  const auto qualifier = table.columns().empty() ? nullptr : table.columns()[0].qualifier;
  return qualifier ? ascii_lower(quote_name(*qualifier)) : "";
}

/// A DataFrame, table or view that was cached is marked as such.
Relation marked_if_cached(const Plan& written, Relation relation, const Analysis& analysis) {
  const CachedPlans& cached = analysis.catalog.cached_plans();
  const bool named = written.is<UnresolvedRelation>();
  if ((!written.plan_id && !named) || cached.empty() || relation.plan->is<Cached>()) return relation;
  const auto entry = cached.find({written.plan_id, named ? cache_name(relation) : "", relation.trimmed()});
  if (entry) relation.plan = make_plan(Cached{relation.plan, *entry});
  return relation;
}
}  // namespace

Relation resolve(const PlanPtr& plan, Analysis& analysis) try {
  Relation relation =
      resolve_by_kind<UnresolvedRelation, UnresolvedTableFunction, UnresolvedValues, UnresolvedWith,
                      UnresolvedSelect, UnresolvedWithColumns, UnresolvedRename, UnresolvedRenameColumns,
                      UnresolvedDrop, UnresolvedFilter, UnresolvedSort, UnresolvedLimit, UnresolvedTail,
                      UnresolvedRepartition, UnresolvedSample, UnresolvedHint, UnresolvedJoin,
                      UnresolvedSetOperation, UnresolvedDeduplicate, UnresolvedPivot, UnresolvedUnpivot,
                      UnresolvedPipe, UnresolvedNearestJoin, UnresolvedAsOfJoin, UnresolvedPythonRows,
                      UnresolvedPythonTable, UnresolvedTableArgument, UnresolvedObservation,
                      UnresolvedFileFacts, UnresolvedTableWithOptions>(with_file_facts_in_reach(plan),
                                                                       analysis);
  relation = marked_if_cached(*plan, std::move(relation), analysis);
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

CacheKey cache_key(const PlanPtr& plan, const Catalog& catalog, const SqlSettings& settings) {
  Analysis analysis{catalog, settings};
  const Relation relation = resolve(plan, analysis);
  const auto* wrapper = plan->as<UnresolvedHint>();
  const bool named = (wrapper ? wrapper->input : plan)->is<UnresolvedRelation>();
  return {plan->plan_id, named ? cache_name(relation) : "", relation.trimmed()};
}

PlanPtr analyze(const PlanPtr& plan, const Catalog& catalog, const SqlSettings& settings,
                const NameRules& names) {
  Analysis analysis{.catalog = catalog, .settings = settings, .names = names};
  return resolve(plan, analysis).trimmed();
}

ExprPtr analyze_expression(const ExprPtr& expr, const Catalog& catalog, const SqlSettings& settings,
                           const NameRules& names) {
  Analysis analysis{.catalog = catalog, .settings = settings, .names = names};
  return ExpressionResolver(analysis, std::make_shared<const Scope>()).resolve(expr);
}
}  // namespace skiff
