#include "optimizer/passes.h"
#include "plan/sql_table.h"

// The filters and limits stay in the plan too, so a database need only keep the rows that they would.
namespace skiff {
namespace {
PlanPtr narrowed(const PlanPtr& plan, const Exprs& conditions, std::optional<int64_t> limit) {
  if (const auto* scan = plan->as<Scan>()) {
    const auto* table = dynamic_cast<const SqlTable*>(scan->table.get());
    if (table == nullptr) return plan;
    return make_plan(Scan{table->narrowed(*scan, conditions, limit), scan->columns, scan->ordinals});
  }
  Exprs own;
  std::optional<int64_t> wanted;
  if (const auto* filter = plan->as<Filter>();
      filter && filter->input->is<Scan>() && is_deterministic_node(*plan)) {
    own = conjuncts(filter->condition);
    wanted = limit;
  }
  if (plan->is<Project>()) wanted = limit;
  if (const auto* node = plan->as<Limit>(); node && node->count && *node->count <= INT64_MAX - node->offset)
    wanted = *node->count + node->offset;
  return map_plans(plan, [&](const PlanPtr& input) { return narrowed(input, own, wanted); });
}
}  // namespace

PlanPtr narrow_sql_tables(const PlanPtr& plan) { return narrowed(plan, {}, std::nullopt); }
}  // namespace skiff
