#include <algorithm>

#include "optimizer/passes.h"

namespace skiff {
namespace {
/// Whether putting `inner` into `outer` would compute nothing twice.
bool merges_freely(const Project& outer, const Substitutions& inner) {
  ColumnSet used;
  const auto is_repeated = [&](const Expr& expr) {
    // A lambda's body runs once for each element.
    if (expr.is<Lambda>()) return true;
    const auto* reference = expr.as<ColumnRef>();
    if (reference == nullptr) return false;
    const ExprPtr& definition = inner.at(reference->column.id);
    return !definition->is<ColumnRef>() && !definition->is<Literal>() &&
           !used.insert(reference->column.id).second;
  };
  return std::ranges::none_of(outer.columns,
                              [&](const NamedExpr& named) { return any_expr(named.expr, is_repeated); });
}

bool passes_all(const Project& project) {
  return std::ranges::equal(
      project.columns, project.input->output,
      [](const NamedExpr& named, const Attribute& column) { return named.column.id == column.id; });
}
}  // namespace

PlanPtr merge_projections(const PlanPtr& plan) {
  return transform_up(plan, [](const PlanPtr& node) {
    const auto* outer = node->as<Project>();
    if (outer == nullptr) return node;
    if (passes_all(*outer)) return outer->input;
    const auto* inner = outer->input->as<Project>();
    if (inner == nullptr || !is_deterministic_node(*outer->input)) return node;
    const Substitutions definitions = definitions_of(inner->columns);
    if (!merges_freely(*outer, definitions)) return node;
    Project merged{inner->input, outer->columns};
    for (NamedExpr& named : merged.columns) named.expr = substitute(named.expr, definitions);
    return make_plan(std::move(merged));
  });
}
}  // namespace skiff
