#include <map>

#include "optimizer/passes.h"
#include "plan/scan_hints.h"
#include "sources/unread_fields.h"

namespace skiff {
namespace {
/// What is read of a value: all of it, or whether it is null and these of its fields.
struct FieldUses {
  bool is_whole = false;
  std::map<size_t, FieldUses> fields;
};
/// Only of columns that are structs.
using ColumnUses = std::map<ColumnId, FieldUses>;

/// The uses of what `expr` names, if it is a column or a field of one at any depth.
FieldUses* find_uses(const Expr& expr, ColumnUses& uses) {
  if (const auto* field = expr.as<GetField>()) {
    FieldUses* outer = find_uses(*field->child, uses);
    return outer ? &outer->fields[field->index] : nullptr;
  }
  const auto* reference = expr.as<ColumnRef>();
  return reference && reference->column.type.is(TypeId::kStruct) ? &uses[reference->column.id] : nullptr;
}

void note_uses(const ExprPtr& expr, ColumnUses& uses) {
  if (const auto* test = expr->as<IsNull>(); test && find_uses(*test->child, uses)) return;
  if (FieldUses* named = find_uses(*expr, uses)) {
    named->is_whole = true;
  } else {
    for_each_expr(*expr, [&](const ExprPtr& child) { note_uses(child, uses); });
  }
}

ColumnUses whole_uses(const Attributes& columns) {
  ColumnUses uses;
  for (const Attribute& column : columns) {
    if (column.type.is(TypeId::kStruct)) uses[column.id].is_whole = true;
  }
  return uses;
}

Type mark_unread(const Type& type, const FieldUses& uses) {
  if (uses.is_whole || !type.is(TypeId::kStruct)) return type;
  Schema fields = type.fields();
  for (size_t i = 0; i < fields.size(); ++i) {
    if (const auto used = uses.fields.find(i); used != uses.fields.end()) {
      fields[i].type = mark_unread(fields[i].type, used->second);
    } else {
      fields[i].metadata = kUnreadField;
    }
  }
  return Type::structure(std::move(fields));
}

PlanPtr prune_scan(const PlanPtr& plan, const ColumnUses& uses) {
  Scan scan = *plan->as<Scan>();
  std::map<size_t, Type> types;
  for (size_t i = 0; i < scan.columns.size(); ++i) {
    const auto used = uses.find(scan.columns[i].id);
    if (used != uses.end() && !used->second.is_whole)
      types[scan.ordinals[i]] = mark_unread(scan.columns[i].type, used->second);
  }
  if (types.empty()) return plan;
  scan.table = with_unread_fields(scan.table, std::move(types));
  return make_plan(std::move(scan));
}

/// `above` is what is read of the plan's output.
PlanPtr prune_below(const PlanPtr& plan, ColumnUses above) {
  if (plan->is<Scan>()) return prune_scan(plan, above);
  if (const auto* project = plan->as<Project>()) {
    for (const NamedExpr& named : project->columns) {
      const auto* passed = named.expr->as<ColumnRef>();
      if (!passed || passed->column.id != named.column.id) note_uses(named.expr, above);
    }
  } else if (plan->is<Filter>() || plan->is<Aggregate>() || plan->is<Join>() || plan->is<Sort>() ||
             plan->is<Limit>() || plan->is<Window>() || plan->is<Explode>()) {
    for_each_expr(*plan, [&](const ExprPtr& expr) { note_uses(expr, above); });
  } else {
    return map_plans(plan, [](const PlanPtr& input) { return prune_fields(input); });
  }
  return map_plans(plan, [&](const PlanPtr& input) { return prune_below(input, above); });
}
}  // namespace

/// Sound because the nodes that it looks through read their input only by expressions, and pass the rest on.
PlanPtr prune_fields(const PlanPtr& plan) { return prune_below(plan, whole_uses(plan->output)); }
}  // namespace skiff
