#include <algorithm>

#include "analyzer/analysis.h"
#include "analyzer/expression_resolver.h"
#include "analyzer/pending.h"
#include "plan/observation.h"
#include "plan/rewrite.h"
#include "sources/memory_table.h"

namespace skiff {
namespace {
void refuse_if(bool found, std::string_view reason, std::string_view what) {
  if (found)
    throw_analysis(str_cat("INVALID_OBSERVED_METRICS.", reason), str_cat("A metric cannot hold ", what, '.'));
}

void check_metric(const ExprPtr& expr) {
  if (const auto* aggregate = expr->as<AggregateCall>()) {
    refuse_if(aggregate->distinct, "AGGREGATE_EXPRESSION_WITH_DISTINCT_UNSUPPORTED", "DISTINCT");
    refuse_if(aggregate->filter != nullptr, "AGGREGATE_EXPRESSION_WITH_FILTER_UNSUPPORTED", "FILTER");
    refuse_if(std::ranges::any_of(aggregate->arguments, has_aggregate), "NESTED_AGGREGATES_UNSUPPORTED",
              "an aggregate within another");
    return;
  }
  refuse_if(expr->is<PendingWindow>(), "WINDOW_EXPRESSIONS_UNSUPPORTED", "a window function");
  refuse_if(expr->is<ColumnRef>(), "NON_AGGREGATE_FUNC_ARG_IS_ATTRIBUTE", "a column outside an aggregate");
  if (!expr->is<Lambda>()) for_each_expr(*expr, [](const ExprPtr& child) { check_metric(child); });
}
}  // namespace

Relation resolve(const UnresolvedObservation& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  refuse_if(node.name.empty(), "MISSING_NAME", "an empty name");
  const TablePtr stand_in = make_memory_table(schema_of(*input.plan), {});
  const PlanPtr scan = make_scan(stand_in);
  Scope scope;
  for (const Column& column : input.columns()) {
    const Attributes& given = input.plan->output;
    Attribute holder =
        scan->output[std::ranges::find(given, column.attribute().id, &Attribute::id) - given.begin()];
    holder.name = column.name();
    scope.columns.push_back(column.moved_to(holder));
  }
  const Relation rows = make_relation(scan, std::move(scope));
  for (const ExprPtr& metric : node.metrics)
    check_metric(ExpressionResolver(analysis, rows.scope).resolve(metric));
  const PlanPtr metrics =
      select_from(rows, {nullptr, node.metrics, {Grouping::Kind::kSets}}, analysis).trimmed();
  return {make_plan(Observation{input.plan, node.name, node.frame, metrics, stand_in}), input.scope};
}
}  // namespace skiff
