#include <algorithm>

#include "optimizer/passes.h"
#include "plan/python.h"
#include "plan/recursion.h"

namespace skiff {
namespace {
PlanPtr prune(const PlanPtr& plan, const ColumnSet& needed);

ColumnSet with_reads(ColumnSet columns, const Plan& plan) {
  for_each_expr(plan, [&](const ExprPtr& root) {
    any_expr(root, [&](const Expr& expr) {
      if (const auto* reference = expr.as<ColumnRef>()) columns.insert(reference->column.id);
      return false;
    });
  });
  return columns;
}

template <class Item>
void keep_positions(std::vector<Item>& items, const Attributes& columns, const ColumnSet& needed) {
  std::vector<Item> kept;
  for (size_t i = 0; i < columns.size(); ++i) {
    if (needed.contains(columns[i].id)) kept.push_back(items[i]);
  }
  items = std::move(kept);
}

/// The plan with no columns but the needed ones.
PlanPtr prune_exactly(const PlanPtr& plan, const ColumnSet& needed) {
  PlanPtr pruned = prune(plan, needed);
  Attributes columns = pruned->output;
  keep_positions(columns, pruned->output, needed);
  return with_output(std::move(pruned), columns);
}

void keep_needed(NamedExprs& columns, const ColumnSet& needed) {
  std::erase_if(columns, [&](const NamedExpr& named) { return !needed.contains(named.column.id); });
}

PlanPtr prune_union(Union node, const ColumnSet& needed) {
  for (PlanPtr& input : node.inputs) {
    Attributes own = input->output;
    keep_positions(own, node.columns, needed);
    input = with_output(prune(input, ids_of(own)), own);
  }
  keep_positions(node.columns, Attributes(node.columns), needed);
  return make_plan(std::move(node));
}

/// The node without what it defines in vain.
PlanPtr trim(const PlanPtr& plan, const ColumnSet& needed) {
  if (const auto* scan = plan->as<Scan>()) {
    Scan trimmed = *scan;
    keep_positions(trimmed.columns, scan->columns, needed);
    keep_positions(trimmed.ordinals, scan->columns, needed);
    return make_plan(std::move(trimmed));
  }
  if (const auto* project = plan->as<Project>()) {
    Project trimmed = *project;
    keep_needed(trimmed.columns, needed);
    return make_plan(std::move(trimmed));
  }
  if (const auto* aggregate = plan->as<Aggregate>()) {
    Aggregate trimmed = *aggregate;
    keep_needed(trimmed.aggregates, needed);
    return make_plan(std::move(trimmed));
  }
  if (const auto* expand = plan->as<Expand>()) {
    Expand trimmed = *expand;
    keep_positions(trimmed.columns, expand->columns, needed);
    for (Exprs& projection : trimmed.projections) keep_positions(projection, expand->columns, needed);
    return make_plan(std::move(trimmed));
  }
  if (const auto* window = plan->as<Window>()) {
    Window trimmed = *window;
    keep_needed(trimmed.functions, needed);
    return trimmed.functions.empty() ? trim(window->input, needed) : make_plan(std::move(trimmed));
  }
  if (const auto* python = plan->as<PythonColumns>()) {
    PythonColumns trimmed = *python;
    keep_needed(trimmed.calls, needed);
    return trimmed.calls.empty() ? trim(python->input, needed) : make_plan(std::move(trimmed));
  }
  return plan;
}

/// The plan with at least the needed columns.
PlanPtr prune(const PlanPtr& plan, const ColumnSet& needed) {
  const PlanPtr node = trim(plan, needed);
  if (const auto* all = node->as<Union>()) return prune_union(*all, needed);
  if (node->is<Recursion>())
    return map_plans(node, [](const PlanPtr& input) { return prune_columns(input); });
  const bool passes_input_on = !node->is<Project>() && !node->is<Aggregate>() && !node->is<Expand>();
  // All readers of a shared plan must see the same columns.
  const ColumnSet below =
      node->is<Shared>() ? ids_of(node->output) : with_reads(passes_input_on ? needed : ColumnSet{}, *node);
  const bool reads_in_place = node->is<Project>() || node->is<Filter>();
  return map_plans(node, [&](const PlanPtr& input) {
    return reads_in_place ? prune(input, below) : prune_exactly(input, below);
  });
}
}  // namespace

PlanPtr prune_columns(const PlanPtr& plan) {
  return with_output(prune(plan, ids_of(plan->output)), plan->output);
}
}  // namespace skiff
