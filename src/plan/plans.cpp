#include "plan/plans.h"

#include "plan/expressions.h"
#include "plan/node_ops.h"
#include "plan/table.h"

namespace skiff {
SKIFF_PLAN(Scan);
SKIFF_PLAN(Filter);
SKIFF_PLAN(Project);
SKIFF_PLAN(Aggregate);
SKIFF_PLAN(Expand);
SKIFF_PLAN(Join);
SKIFF_PLAN(Sort);
SKIFF_PLAN(Limit);
SKIFF_PLAN(Tail);
SKIFF_PLAN(Union);
SKIFF_PLAN(Window);
SKIFF_PLAN(Explode);
SKIFF_PLAN(Repartition);
SKIFF_PLAN(Shared);

namespace {
Attributes with_columns(Attributes columns, const NamedExprs& more) {
  columns.reserve(columns.size() + more.size());
  for (const NamedExpr& named : more) columns.push_back(named.column);
  return columns;
}

void append_columns(Attributes& columns, const Attributes& more, bool nullable) {
  for (const Attribute& column : more) columns.emplace_back(column).nullable |= nullable;
}
}  // namespace

NamedExpr name_expr(std::string name, ExprPtr expr) {
  Attribute column = new_attribute(std::move(name), expr->type, expr->nullable);
  return {std::move(column), std::move(expr)};
}

NamedExprs pass_columns(const Attributes& columns) {
  NamedExprs passed;
  for (const Attribute& column : columns) passed.push_back({column, make_column(column)});
  return passed;
}

PlanPtr make_scan(TablePtr table) {
  Scan scan{std::move(table), {}, {}};
  for (const Field& field : scan.table->schema()) {
    scan.ordinals.push_back(scan.columns.size());
    scan.columns.push_back({new_column_id(), field.name, field.type, field.nullable, field.metadata});
  }
  return make_plan(std::move(scan));
}

Schema schema_of(const Plan& plan) {
  Schema schema;
  for (const Attribute& column : plan.output)
    schema.push_back({column.name, column.type, column.nullable, column.metadata});
  return schema;
}

Attributes Scan::output() const { return columns; }
Attributes Filter::output() const { return input->output; }
Attributes Project::output() const { return with_columns({}, columns); }
Attributes Aggregate::output() const { return with_columns(with_columns({}, keys), aggregates); }
Attributes Expand::output() const { return columns; }
Attributes Sort::output() const { return input->output; }
Attributes Limit::output() const { return input->output; }
Attributes Tail::output() const { return input->output; }
Attributes Union::output() const { return columns; }
Attributes Window::output() const { return with_columns(input->output, functions); }
Attributes Repartition::output() const { return input->output; }
Attributes Shared::output() const { return input->output; }

Attributes Join::output() const {
  Attributes columns;
  append_columns(columns, left->output, kind == JoinKind::kRight || kind == JoinKind::kFull);
  if (kind == JoinKind::kMark) {
    append_columns(columns, marks, false);
  } else if (kind != JoinKind::kSemi && kind != JoinKind::kAnti) {
    append_columns(columns, right->output, kind != JoinKind::kInner && kind != JoinKind::kRight);
  }
  return columns;
}

Attributes Explode::output() const {
  Attributes columns = input->output;
  append_columns(columns, {position, element}, outer);
  return columns;
}
}  // namespace skiff
