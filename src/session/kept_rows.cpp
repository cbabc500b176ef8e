#include <algorithm>
#include <chrono>
#include <map>
#include <numeric>

#include "analyzer/scope.h"
#include "analyzer/view_clock.h"
#include "catalog/cached_plans.h"
#include "functions/function.h"
#include "plan/observation.h"
#include "plan/rewrite.h"
#include "session/statement.h"
#include "vector/builder.h"

// The part of Statement that computes parts of a plan ahead of the rest: caches and observed metrics.
namespace skiff {
namespace {
/// What must stay the same for cached rows to hold. The clock and random seeds may change, as caching is how
/// a program fixes them. Files' versions may not, so a write makes the rows stale.
PlanPtr cache_source(const PlanPtr& plan) {
  const auto blank = [](const ExprPtr& expr) {
    const auto* call = expr->as<Call>();
    if (!call || (call->function->deterministic && !reads_clock(*call))) return expr;
    return make_expr(Coalesce{call->arguments}, expr->type);
  };
  const PlanPtr steady = transform_all(without_cache_marks(plan), [&](const PlanPtr& node) {
    return map_exprs(node, [&](const ExprPtr& expr) { return transform_up(expr, blank); });
  });
  // A mark keeps the analyzer from merging the projections around it.
  const PlanPtr plain = transform_all(steady, [](const PlanPtr& node) {
    const auto* project = node->as<Project>();
    const auto* below = project ? project->input->as<Project>() : nullptr;
    return below ? with_appended_columns(project->input, project->columns) : node;
  });
  return canonical(plain);
}

/// The plan with the tables of `earlier` in place of later listings of the same files.
PlanPtr with_tables_of(const PlanPtr& earlier, const PlanPtr& plan) {
  std::map<std::string, TablePtr> tables;
  transform_all(earlier, [&](const PlanPtr& node) {
    if (const auto* scan = node->as<Scan>(); scan && with_file_facts(scan->table))
      tables.emplace(scan->table->describe(), scan->table);
    return node;
  });
  return transform_all(plan, [&](const PlanPtr& node) {
    const auto* scan = node->as<Scan>();
    const auto found = scan ? tables.find(scan->table->describe()) : tables.end();
    return found == tables.end() ? node : make_plan(Scan{found->second, scan->columns, scan->ordinals});
  });
}

PlanPtr scan_as(TablePtr table, const Attributes& columns) {
  Scan scan{std::move(table), columns, std::vector<size_t>(columns.size())};
  std::ranges::iota(scan.ordinals, 0);
  return make_plan(std::move(scan));
}
}  // namespace

TablePtr Statement::keep(const PlanPtr& plan) {
  TablePtr table;
  with_query(optimized(plan, true), [&](Query& query) { table = query.keep(); });
  return table;
}

PlanPtr Statement::read_cache(const PlanPtr& mark, Running running) {
  const auto& [input, id] = *mark->as<Cached>();
  const CacheEntryPtr entry = session_.catalog.cached_plans().entry(id);
  if (!entry || !free_columns(input).empty() || std::ranges::contains(filling_, id))
    return with_kept_rows(input, running);
  std::unique_lock lock(entry->filling, std::defer_lock);
  while (!lock.try_lock_for(std::chrono::milliseconds(50))) throw_if_cancelled();
  PlanPtr source = cache_source(input);
  // As in Spark, a table that is cached by name shows another program's changes only after REFRESH.
  const int64_t file_changes = session_.runtime.file_changes;
  if (entry->rows && !entry->key.name.empty() && entry->file_changes == file_changes) {
    if (PlanPtr unchanged = with_tables_of(entry->source, source); equal(*entry->source, *unchanged))
      source = std::move(unchanged);
  }
  if (!entry->rows || !equal(*entry->source, *source)) {
    // With more columns, the query has reached below the cached ones.
    if (running == Running::kNo || (entry->rows && source->output.size() > entry->source->output.size()))
      return with_kept_rows(input, running);
    entry->rows = nullptr;
    filling_.push_back(id);
    entry->rows = keep(input);
    filling_.pop_back();
    entry->source = source;
  }
  entry->file_changes = file_changes;
  return scan_as(entry->rows, input->output);
}

PlanPtr Statement::observe(const Observation& node) {
  const auto known = std::ranges::find(observed_, node.name, &ObservedMetrics::name);
  if (known != observed_.end() && known->frame != node.frame) {
    throw SparkError(ErrorKind::kAnalysis, "DUPLICATED_METRICS_NAME",
                     str_cat("Two observations are named ", node.name, '.'));
  }
  if (known != observed_.end()) return with_kept_rows(node.input);
  const size_t place = observed_.size();
  observed_.push_back({node.name, node.frame, schema_of(*node.metrics)});
  const TablePtr rows = keep(node.input);
  const std::vector<Batch> result = collect(transform_up(node.metrics, [&](const PlanPtr& part) {
    return part->is<Scan>() && part->as<Scan>()->table == node.stand_in ? scan_as(rows, part->output) : part;
  }));
  for (const VectorPtr& column : result.at(0).columns)
    observed_[place].values.push_back(value_at(*column, 0));
  return scan_as(rows, node.input->output);
}

PlanPtr Statement::with_kept_rows(const PlanPtr& plan, Running running) {
  if (plan->is<Cached>()) return read_cache(plan, running);
  if (const auto* observation = plan->as<Observation>())
    return running == Running::kYes ? observe(*observation) : with_kept_rows(observation->input, running);
  return map_all_plans(plan, [&](const PlanPtr& input) { return with_kept_rows(input, running); });
}
}  // namespace skiff
