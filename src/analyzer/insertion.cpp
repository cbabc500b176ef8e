#include "analyzer/insertion.h"

#include <algorithm>

#include "analyzer/analysis.h"
#include "analyzer/store_assignment.h"
#include "eval/fold.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "sql/char_types.h"
#include "sql/parser.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
bool is_default(const Expr& expr) {
  const auto* name = expr.as<UnresolvedName>();
  return name && name->parts.size() == 1 && ascii_lower(name->parts[0]) == "default";
}

Exprs with_defaults(Exprs items, FunctionRef<ExprPtr(size_t)> value_at) {
  for (size_t i = 0; i < items.size(); ++i) {
    const auto* alias = items[i]->as<UnresolvedAlias>();
    if (is_default(alias ? *alias->child : *items[i])) {
      items[i] = alias ? make_expr(UnresolvedAlias{value_at(i), alias->names}) : value_at(i);
    } else if (any_expr(items[i], &is_default)) {
      throw_analysis("DEFAULT_PLACEMENT_INVALID",
                     "DEFAULT stands alone; it cannot be part of an expression.");
    }
  }
  return items;
}

PlanPtr replace_defaults(const PlanPtr& query, FunctionRef<ExprPtr(size_t)> value_at) {
  if (const auto* values = query->as<UnresolvedValues>()) {
    UnresolvedValues changed = *values;
    for (Exprs& row : changed.rows) row = with_defaults(std::move(row), value_at);
    return make_plan(std::move(changed), query->origin);
  }
  if (const auto* select = query->as<UnresolvedSelect>()) {
    UnresolvedSelect changed = *select;
    changed.items = with_defaults(changed.items, value_at);
    return make_plan(std::move(changed), query->origin);
  }
  if (const auto* with = query->as<UnresolvedWith>()) {
    UnresolvedWith changed = *with;
    changed.body = replace_defaults(with->body, value_at);
    return make_plan(std::move(changed), query->origin);
  }
  if (!query->is<UnresolvedRename>() && !query->is<UnresolvedSort>() && !query->is<UnresolvedLimit>())
    return query;
  return map_plans(query, [&](const PlanPtr& input) { return replace_defaults(input, value_at); });
}

/// The table's columns that the query's stand for, in the query's order.
Schema listed_columns(const Names& listed, const Schema& open, const TableDefinition& table,
                      const SqlSettings& settings) {
  Schema columns;
  for (const std::string& name : listed) {
    const auto is_it = [&](const Field& field) { return same_name(field.name, name, settings); };
    if (std::ranges::any_of(columns, is_it))
      throw_analysis("COLUMN_ALREADY_EXISTS", str_cat("The column `", name, "` is listed twice."));
    const auto found = std::ranges::find_if(open, is_it);
    if (found != open.end()) {
      columns.push_back(*found);
    } else if (std::ranges::any_of(table.schema, is_it)) {
      throw_analysis("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS",
                     str_cat("PARTITION gives `", name, "` its value."));
    } else {
      Columns candidates;
      for (const Field& field : open) candidates.push_back(new_column(new_attribute(field.name, field.type)));
      throw_unresolved_column({name}, candidates);
    }
  }
  return columns;
}

Schema namesakes(const Attributes& given, const Schema& open, const SqlSettings& settings) {
  Schema columns;
  for (const Attribute& column : given) {
    const auto is_it = [&](const Field& field) { return same_name(field.name, column.name, settings); };
    if (std::ranges::any_of(columns, is_it))
      throw_analysis("INCOMPATIBLE_DATA_FOR_TABLE.AMBIGUOUS_COLUMN_NAME",
                     str_cat("The rows have two columns `", column.name, "`."));
    const auto found = std::ranges::find_if(open, is_it);
    if (found == open.end())
      throw_analysis("INCOMPATIBLE_DATA_FOR_TABLE.EXTRA_COLUMNS",
                     str_cat("The table has no column `", column.name, "`."));
    columns.push_back(*found);
  }
  return columns;
}

void check_width(size_t given, size_t wanted) {
  if (given == wanted) return;
  throw_analysis(
      str_cat("INSERT_COLUMN_ARITY_MISMATCH.", given < wanted ? "NOT_ENOUGH" : "TOO_MANY", "_DATA_COLUMNS"),
      str_cat("The rows have ", given, " columns, and the table takes ", wanted, '.'));
}
}  // namespace

ExprPtr default_value(const Field& column, const Catalog& catalog, const SqlSettings& settings) {
  const Type type = without_length_limits(column.type);
  const auto text = metadata_text(column.metadata, kDefaultKey);
  if (!text) return make_literal(Value(type));
  const auto fail = [&](std::string_view reason, std::string_view cause) {
    throw_analysis(str_cat("INVALID_DEFAULT_VALUE.", reason),
                   str_cat("The default of `", column.name, "`, ", *text, ", ", cause, '.'));
  };
  const ExprPtr parsed = parse_expression(*text, settings);
  if (any_expr(parsed, [](const Expr& expr) { return expr.is<UnresolvedSubquery>(); }))
    fail("SUBQUERY_EXPRESSION", "holds a subquery");
  ExprPtr value;
  try {
    value = analyze_expression(parsed, catalog, settings, {Temporaries::kHidden});
  } catch (const SparkError& error) {
    fail(error.condition().starts_with("UNRESOLVED_COLUMN") ? "NOT_CONSTANT" : "UNRESOLVED_EXPRESSION",
         "cannot be resolved");
  }
  if (!is_foldable(value)) fail("NOT_CONSTANT", "is not a constant");
  const Value constant = evaluate_constant(value);
  const bool may_fit =
      can_up_cast(value->type, type) ||
      (!type.is_nested() && !type.is(TypeId::kBoolean) && !value->type.is(TypeId::kBoolean)) ||
      can_store(value->type, type);
  const Value cast = may_fit && can_cast(value->type, type, CastMode::kTry)
                         ? cast_value(constant, type, CastMode::kTry, settings)
                         : Value(type);
  if (cast.is_null() && !constant.is_null()) fail("DATA_TYPE", str_cat("is no ", type.sql()));
  return make_literal(
      evaluate_constant(assign_to(make_literal(cast), column, FieldMatch::kByPosition, settings)));
}

Value partition_constant(const std::optional<std::string>& text, const Field& column,
                         const SqlSettings& settings) {
  const Type type = without_length_limits(column.type);
  if (!text) return Value(type);
  const bool lenient = settings.text("spark.sql.storeAssignmentPolicy") == "legacy";
  const ExprPtr value = make_cast(make_literal(Value::of_string(*text)), type,
                                  lenient ? CastMode::kLegacy : CastMode::kAnsi, settings);
  return evaluate_constant(assign_to(value, column, FieldMatch::kByPosition, settings));
}

PlanPtr analyze_with_defaults(const PlanPtr& query, FunctionRef<ExprPtr(size_t)> value_at,
                              const Catalog& catalog, const SqlSettings& settings,
                              const NameRules& names) try {
  return analyze(query, catalog, settings, names);
} catch (const SparkError& error) {
  // A column that is named `default` outranks the keyword.
  if (!error.condition().starts_with("UNRESOLVED_COLUMN")) throw;
  return analyze(replace_defaults(query, value_at), catalog, settings, names);
}

PlanPtr rows_to_insert(const InsertTarget& insert, const TableDefinition& table, const Catalog& catalog,
                       const SqlSettings& settings, const NameRules& names) {
  std::map<std::string, ExprPtr> values;
  Schema open;
  for (const Field& column : table.schema) {
    const auto part = std::ranges::find(insert.partition, column.name, &PartitionValue::column);
    if (part != insert.partition.end() && part->is_given) {
      values[column.name] = make_literal(partition_constant(part->text, column, settings));
    } else {
      open.push_back(column);
    }
  }
  Schema targets = insert.columns.empty() ? open : listed_columns(insert.columns, open, table, settings);
  const auto default_at = [&](size_t index) {
    check_width(std::max(index + 1, targets.size()), targets.size());
    return default_value(targets[index], catalog, settings);
  };
  const PlanPtr query = insert.by_name
                            ? analyze(insert.query, catalog, settings, names)
                            : analyze_with_defaults(insert.query, default_at, catalog, settings, names);
  if (insert.by_name && query->output.size() <= open.size())
    targets = namesakes(query->output, open, settings);
  check_width(query->output.size(), targets.size());
  const FieldMatch match =
      insert.by_name || !insert.columns.empty() ? FieldMatch::kByName : FieldMatch::kByPosition;
  for (size_t i = 0; i < targets.size(); ++i)
    values[targets[i].name] = assign_to(make_column(query->output[i]), targets[i], match, settings);
  NamedExprs columns;
  for (const Field& column : table.schema) {
    const ExprPtr& value = values[column.name];
    if (!value && !metadata_text(column.metadata, kDefaultKey) &&
        !settings.flag("spark.sql.defaultColumn.useNullsForMissingDefaultValues", true))
      throw_analysis("INCOMPATIBLE_DATA_FOR_TABLE.CANNOT_FIND_DATA",
                     str_cat("The rows lack the column `", column.name, "`."));
    columns.push_back(name_expr(column.name, value ? value : default_value(column, catalog, settings)));
  }
  return make_plan(Project{query, std::move(columns)});
}
}  // namespace skiff
