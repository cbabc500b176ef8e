#pragma once
#include "plan/expressions.h"
#include "plan/plans.h"
#include "plan/rewrite.h"
#include "types/sql_settings.h"

// The optimizer's passes. Each is a pure function of a whole plan, and keeps its output's ids and order.
// optimizer.cpp says what runs when.
namespace skiff {
class Estimator;

/// Subqueries and lateral joins become ordinary joins. The engine cannot do without this pass.
PlanPtr remove_subqueries(const PlanPtr& plan, const SqlSettings& settings);
/// Python calls become nodes of their own, which the engine needs too.
PlanPtr extract_python(const PlanPtr& plan);
PlanPtr simplify_expressions(const PlanPtr& plan, const SqlSettings& settings);
PlanPtr merge_projections(const PlanPtr& plan);
/// Also infers filters through equalities and out of ORs, and turns outer joins inner where a filter allows.
PlanPtr push_down_filters(const PlanPtr& plan);
PlanPtr push_down_limits(const PlanPtr& plan);
/// Drops the sorts and repartitions whose effect nobody sees.
PlanPtr drop_unobserved(const PlanPtr& plan, bool partitions_observed);
PlanPtr split_distinct_aggregates(const PlanPtr& plan);
PlanPtr aggregate_before_expanding(const PlanPtr& plan);
PlanPtr share_subplans(const PlanPtr& plan);
/// Orders inner joins, places semi and anti joins among them, and picks every join's build side.
PlanPtr order_joins(const PlanPtr& plan, Estimator& estimator);
PlanPtr aggregate_before_joining(const PlanPtr& plan, Estimator& estimator);
PlanPtr prune_columns(const PlanPtr& plan);
/// Tells databases of the filters and limits right above their scans.
PlanPtr narrow_sql_tables(const PlanPtr& plan);
/// Tells scans of files which fields of their structs nothing reads. It runs last.
PlanPtr prune_fields(const PlanPtr& plan);

/// `input` itself if there are no conditions.
PlanPtr filtered(PlanPtr input, const Exprs& conditions);
/// The plan with just these of its columns, in this order.
PlanPtr with_output(PlanPtr plan, const Attributes& columns);
/// What each of the columns stands for.
Substitutions definitions_of(const NamedExprs& columns);
/// Whether all of the node's own expressions are deterministic.
bool is_deterministic_node(const Plan& plan);
bool contains(const Exprs& exprs, const ExprPtr& expr);
}  // namespace skiff
