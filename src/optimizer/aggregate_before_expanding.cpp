#include <algorithm>

#include "optimizer/passes.h"
#include "optimizer/two_phases.h"

namespace skiff {
namespace {
/// The expanded columns that are the same in every projection.
Substitutions unchanging_columns(const Expand& expand) {
  Substitutions columns;
  for (size_t i = 0; i < expand.columns.size(); ++i) {
    const ExprPtr& first = expand.projections[0][i];
    if (std::ranges::all_of(expand.projections, [&](const Exprs& row) { return equal(row[i], first); }))
      columns.emplace(expand.columns[i].id, first);
  }
  return columns;
}

/// Rollup, cube and grouping sets aggregate once by all keys, then expand and merge those few rows' states.
PlanPtr aggregate_first(const PlanPtr& plan) {
  const auto* aggregate = plan->as<Aggregate>();
  const auto* expand = aggregate != nullptr ? aggregate->input->as<Expand>() : nullptr;
  if (expand == nullptr || !is_deterministic_node(*plan) || !is_deterministic_node(*aggregate->input))
    return plan;
  const Substitutions unchanging = unchanging_columns(*expand);

  Aggregate finest{expand->input, {}, {}};
  Expand spread{nullptr, {}, std::vector<Exprs>(expand->projections.size())};
  Aggregate merging = *aggregate;
  for (const NamedExpr& key : aggregate->keys) {
    if (!key.expr->is<ColumnRef>()) return plan;
    const auto column =
        std::ranges::find(expand->columns, key.expr->as<ColumnRef>()->column.id, &Attribute::id);
    spread.columns.push_back(*column);
    for (size_t set = 0; set < expand->projections.size(); ++set) {
      ExprPtr value = expand->projections[set][static_cast<size_t>(column - expand->columns.begin())];
      if (!value->is<Literal>()) {
        const auto known = std::ranges::find_if(
            finest.keys, [&](const NamedExpr& other) { return equal(other.expr, value); });
        value = make_column(
            (known != finest.keys.end() ? *known : finest.keys.emplace_back(name_expr(column->name, value)))
                .column);
      }
      spread.projections[set].push_back(value);
    }
  }
  if (finest.keys.empty()) return plan;

  for (NamedExpr& named : merging.aggregates) {
    const auto is_unchanging = [&](const Attribute& column) { return unchanging.contains(column.id); };
    if (!has_two_phases(*named.expr->as<AggregateCall>()) ||
        !std::ranges::all_of(free_columns(named.expr), is_unchanging))
      return plan;
    finest.aggregates.push_back(partial_call(substitute(named.expr, unchanging)));
    for (Exprs& projection : spread.projections)
      projection.push_back(make_column(finest.aggregates.back().column));
    spread.columns.push_back(new_attribute("state", finest.aggregates.back().column.type, false));
    named.expr = final_call(named.expr, spread.columns.back());
  }
  spread.input = make_plan(std::move(finest));
  merging.input = make_plan(std::move(spread));
  return make_plan(std::move(merging));
}
}  // namespace

PlanPtr aggregate_before_expanding(const PlanPtr& plan) {
  return transform_up(plan, [](const PlanPtr& node) { return aggregate_first(node); });
}
}  // namespace skiff
