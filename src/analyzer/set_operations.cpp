#include <algorithm>

#include "analyzer/operators.h"
#include "analyzer/structs.h"
#include "casts/coercion.h"
#include "plan/calls.h"
#include "types/collation.h"

namespace skiff {
namespace {
using Kind = UnresolvedSetOperation::Kind;

/// One input, and what it gives for each column of the result.
struct Operand {
  PlanPtr plan;
  std::vector<Item> items;
};

void refuse_maps(const Type& type) {
  if (type.collation() == kIndeterminateCollation)
    throw_analysis("INDETERMINATE_COLLATION", "A column has no one collation. Choose one with COLLATE.");
  if (contains_type(type, TypeId::kVariant))
    throw_analysis("UNSUPPORTED_FEATURE.SET_OPERATION_ON_VARIANT_TYPE",
                   "DISTINCT, INTERSECT and EXCEPT cannot compare variants.");
  if (contains_type(type, TypeId::kMap))
    throw_analysis("UNSUPPORTED_FEATURE.SET_OPERATION_ON_MAP_TYPE",
                   "DISTINCT, INTERSECT and EXCEPT cannot compare maps.");
}

/// Orders `right` as `left` is, by name and in nested structs too. If `fill`, each gains what only the other
/// has.
void align_by_name(std::vector<Item>& left, std::vector<Item>& right, bool fill,
                   const SqlSettings& settings) {
  std::vector<Item> aligned;
  NameIndex left_names;
  NameIndex right_names;
  for (const Item& item : left) left_names.add(item.name);
  for (const Item& item : right) right_names.add(item.name);
  for (Item& wanted : left) {
    const std::vector<size_t> found = right_names.find(wanted.name, settings);
    if (left_names.find(wanted.name, settings).size() > 1 || found.size() > 1)
      throw_analysis("COLUMN_ALREADY_EXISTS",
                     str_cat("A union by name has two columns named `", wanted.name, "`."));
    if (found.empty()) {
      if (!fill)
        throw_analysis("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                       str_cat("One side of the union has no column `", wanted.name, "`."));
      aligned.push_back({make_literal(Value()), wanted.name});
      continue;
    }
    aligned.push_back(right[found[0]]);
    ExprPtr& other = aligned.back().expr;
    if (!wanted.expr->type.is(TypeId::kStruct) || !other->type.is(TypeId::kStruct) ||
        wanted.expr->type == other->type)
      continue;
    std::vector<Item> left_fields = fields_of(wanted.expr);
    std::vector<Item> right_fields = fields_of(other);
    align_by_name(left_fields, right_fields, fill, settings);
    wanted.expr = rebuild_struct(wanted.expr, left_fields, settings);
    other = rebuild_struct(other, right_fields, settings);
  }
  for (const Item& extra : right) {
    if (!left_names.find(extra.name, settings).empty()) continue;
    if (fill) left.push_back({make_literal(Value()), extra.name});
    aligned.push_back(extra);
  }
  right = std::move(aligned);
}

Type column_type(const std::vector<Operand>& operands, size_t index, bool ansi) {
  Type type = operands[0].items[index].expr->type;
  for (const Operand& operand : operands) {
    const Type& next = operand.items[index].expr->type;
    auto wider = common_type(type, next, ansi);
    if (!wider && type.same_shape(next)) wider = type.as_nullable();
    if (!wider) {
      throw_analysis("INCOMPATIBLE_COLUMN_TYPE", str_cat("Column ", index + 1, " is ", type.sql(),
                                                         " in one input and ", next.sql(), " in another."));
    }
    type = *wider;
  }
  return type;
}

/// The inputs, with their columns in one order and of the same types.
std::vector<PlanPtr> conform(std::vector<Operand> operands, const SqlSettings& settings) {
  const size_t width = operands[0].items.size();
  for (const Operand& operand : operands) {
    if (operand.items.size() != width)
      throw_analysis("NUM_COLUMNS_MISMATCH",
                     str_cat("One input has ", width, " columns and another ", operand.items.size(), '.'));
  }
  std::vector<Type> types;
  for (size_t i = 0; i < width; ++i) types.push_back(column_type(operands, i, settings.ansi));
  std::vector<PlanPtr> plans;
  for (const Operand& operand : operands) {
    NamedExprs columns;
    bool unchanged = operand.plan->output.size() == width;
    for (size_t i = 0; i < width; ++i) {
      const Item& item = operand.items[i];
      const ExprPtr expr = coerce(item.expr, types[i], settings);
      const auto* reference = expr->as<ColumnRef>();
      columns.push_back(reference ? NamedExpr{reference->column, expr} : name_expr(item.name, expr));
      unchanged = unchanged && columns[i].column.id == operand.plan->output[i].id;
    }
    plans.push_back(unchanged ? operand.plan : make_plan(Project{operand.plan, std::move(columns)}));
  }
  return plans;
}

PlanPtr unite(const std::vector<PlanPtr>& inputs) {
  Union node;
  for (const Attribute& column : inputs[0]->output) node.columns.emplace_back(column).id = new_column_id();
  for (const PlanPtr& input : inputs) {
    for (size_t i = 0; i < node.columns.size(); ++i) node.columns[i].nullable |= input->output[i].nullable;
    if (const auto* inner = input->as<Union>()) {
      node.inputs.insert(node.inputs.end(), inner->inputs.begin(), inner->inputs.end());
    } else {
      node.inputs.push_back(input);
    }
  }
  return make_plan(std::move(node));
}

/// Numbers the copies of each row, so that the n-th on one side can meet the n-th on the other.
/// As in Spark, the copies of a collated string all take the spelling of the first.
PlanPtr number_copies(const PlanPtr& plan, const SqlSettings& settings) {
  NamedExprs functions{name_expr("copy", make_window_call("row_number", {}, settings))};
  NamedExprs columns = pass_columns(plan->output);
  for (NamedExpr& named : columns) {
    if (!contains_collated(named.column.type)) continue;
    const ExprPtr first = make_aggregate_call("first", {named.expr}, settings);
    functions.push_back(name_expr(
        named.column.name, make_expr(WindowCall{first->as<AggregateCall>()->function, nullptr, {named.expr}},
                                     first->type, named.column.nullable)));
    named = {functions.back().column, make_column(functions.back().column)};
  }
  columns.push_back({functions[0].column, make_column(functions[0].column)});
  const PlanPtr numbered = make_plan(Window{plan, make_columns(plan->output), {}, functions});
  return functions.size() == 1 ? numbered : make_plan(Project{numbered, std::move(columns)});
}

PlanPtr match_rows(PlanPtr left, PlanPtr right, const UnresolvedSetOperation& node,
                   const SqlSettings& settings) {
  for (const Attribute& column : left->output) refuse_maps(column.type);
  if (node.all) {
    left = number_copies(left, settings);
    right = number_copies(right, settings);
  }
  Exprs terms;
  for (size_t i = 0; i < left->output.size(); ++i)
    terms.push_back(
        make_compare(CompareOp::kNullSafeEqual, make_column(left->output[i]), make_column(right->output[i])));
  return make_plan(
      Join{left, right, node.kind == Kind::kIntersect ? JoinKind::kSemi : JoinKind::kAnti, make_and(terms)});
}
}  // namespace

Relation resolve(const UnresolvedSetOperation& node, Analysis& analysis) {
  const SqlSettings& settings = analysis.settings;
  std::vector<Operand> operands;
  for (const PlanPtr& input : node.inputs) {
    const Relation relation = resolve(input, analysis);
    Operand& operand = operands.emplace_back(relation.plan);
    for (const Column& column : relation.columns())
      operand.items.push_back({column.reference, column.name(), column});
  }
  // Going round twice lets the first inputs gain the columns that only later ones have.
  for (size_t round = 0; node.by_name && round < std::min<size_t>(2, operands.size() - 1); ++round) {
    for (size_t i = 1; i < operands.size(); ++i)
      align_by_name(operands[0].items, operands[i].items, node.allow_missing_columns, settings);
  }
  const std::vector<PlanPtr> inputs = conform(operands, settings);
  const PlanPtr plan =
      node.kind == Kind::kUnion ? unite(inputs) : match_rows(inputs[0], inputs[1], node, settings);
  Scope scope;
  for (const Item& item : operands[0].items) {
    const size_t index = scope.columns.size();
    Attribute attribute = plan->output[index];
    attribute.name = item.name;
    if (node.kind == Kind::kIntersect) attribute.nullable &= inputs[1]->output[index].nullable;
    scope.columns.push_back(item.source ? item.source->moved_to(attribute) : new_column(attribute));
  }
  const Relation result = make_relation(plan, std::move(scope));
  return node.all ? result : distinct(result);
}

Relation distinct(const Relation& input) {
  NamedExprs keys;
  for (const Column& column : input.columns()) {
    refuse_maps(column.attribute().type);
    keys.push_back({column.attribute(), column.reference});
  }
  const PlanPtr plan =
      keys.empty() ? make_plan(Limit{input.plan, 1}) : make_plan(Aggregate{input.plan, std::move(keys), {}});
  return make_relation(plan, {input.columns()});
}

Relation resolve(const UnresolvedDeduplicate& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  if (!node.names) return distinct(input);
  const auto names = [&](const std::string& name, const Column& column) {
    return same_name(name, column.name(), analysis.settings);
  };
  for (const std::string& name : *node.names) {
    if (std::ranges::none_of(input.columns(), [&](const Column& column) { return names(name, column); }))
      throw_analysis("UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                     str_cat("There is no column named `", name, "`."));
  }
  if (node.names->empty()) return {make_plan(Limit{input.plan, 1}), input.scope};
  Aggregate aggregate{input.plan, {}, {}};
  Scope scope;
  for (const Column& column : input.columns()) {
    if (std::ranges::any_of(*node.names, [&](const std::string& name) { return names(name, column); })) {
      aggregate.keys.push_back({column.attribute(), column.reference});
      scope.columns.push_back(column);
      continue;
    }
    Attribute first = column.attribute();
    first.id = new_column_id();
    aggregate.aggregates.push_back(
        {first, make_aggregate_call("first", {column.reference}, analysis.settings)});
    scope.columns.push_back(column.moved_to(first));
  }
  return make_relation(make_plan(std::move(aggregate)), std::move(scope));
}
}  // namespace skiff
