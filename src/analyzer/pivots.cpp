#include "analyzer/pivots.h"

#include <algorithm>

#include "analyzer/expression_resolver.h"
#include "casts/coercion.h"
#include "eval/fold.h"
#include "functions/registry.h"
#include "plan/calls.h"
#include "plan/rewrite.h"
#include "plan/unresolved_builders.h"
#include "sql/grouping_sets.h"

namespace skiff {
namespace {
ColumnSet columns_read(const Exprs& exprs) {
  ColumnSet read;
  for (const ExprPtr& expr : exprs) read.merge(ids_of(free_columns(expr)));
  return read;
}

/// A star for the input's columns that the resolved `exprs` do not read.
ExprPtr other_columns(const Relation& input, const Exprs& exprs) {
  const ColumnSet read = columns_read(exprs);
  UnresolvedStar star;
  for (const Column& column : input.columns()) {
    if (read.contains(column.attribute().id)) star.except.push_back(column.qualified_name());
  }
  return make_expr(std::move(star));
}

/// `expr` with each aggregate call in it limited to the rows that meet `condition`.
ExprPtr aggregated_where(const ExprPtr& expr, const ExprPtr& condition, bool first_skips_nulls) {
  constexpr std::string_view kFirstOrLast[] = {"first", "first_value", "last", "last_value"};
  return transform_up(expr, [&](const ExprPtr& part) {
    const auto* call = part->as<UnresolvedCall>();
    const FunctionEntry* entry = call ? FunctionRegistry::builtin().find(ascii_lower(call->name)) : nullptr;
    if (!entry || !std::holds_alternative<AggregateBinder>(entry->binder)) return part;
    UnresolvedCall limited = *call;
    limited.filter = call->filter ? call_of("and", {condition, call->filter}) : condition;
    if (first_skips_nulls && std::ranges::contains(kFirstOrLast, ascii_lower(call->name))) {
      limited.arguments.resize(1);
      limited.ignore_nulls = true;
    }
    return make_expr(std::move(limited), {}, true, part->origin);
  });
}

void require_aggregated(const Item& item) {
  const ExprPtr outside = transform_up(item.expr, [](const ExprPtr& part) {
    return part->is<AggregateCall>() ? make_literal(Value(part->type)) : part;
  });
  if (!free_columns(outside).empty())
    throw_analysis("_LEGACY_ERROR_TEMP_1006", str_cat("A pivot needs an aggregate, not ", item.name, '.'));
}

/// A value of the pivot column, and the name that its columns start with.
struct PivotValue {
  Value value;
  std::string label;
};

PivotValue pivot_value(const ExprPtr& written, const Type& type, ExpressionResolver& resolver) {
  const SqlSettings& settings = resolver.settings();
  const std::optional<Value> value = resolver.resolve_constant(written);
  if (!value) throw_analysis("NON_LITERAL_PIVOT_VALUES", "The values of a pivot must be constants.");
  const auto cast = [&](const Type& target) {
    return make_cast(make_literal(*value), target, default_cast_mode(settings), settings);
  };
  ExprPtr converted;
  try {
    converted = cast(type);
  } catch (const SparkError&) {
    throw_analysis(
        "PIVOT_VALUE_DATA_TYPE_MISMATCH",
        str_cat("A value of ", value->type().sql(), " cannot match a pivot column of ", type.sql(), '.'));
  }
  if (const auto* alias = written->as<UnresolvedAlias>())
    return {evaluate_constant(converted), alias->names[0]};
  return {evaluate_constant(converted),
          value->is_null() ? "null" : evaluate_constant(cast(TypeId::kString)).bytes()};
}

void require_plain_columns(const Exprs& exprs) {
  if (std::ranges::all_of(exprs, [](const ExprPtr& expr) { return expr->is<ColumnRef>(); })) return;
  throw_analysis("UNPIVOT_REQUIRES_ATTRIBUTES",
                 "An unpivot that lists only its ids, or only its values, must list plain columns.");
}

std::vector<UnpivotRow> rows_of_other_columns(const Relation& input, const Exprs& ids) {
  require_plain_columns(ids);
  const ColumnSet read = columns_read(ids);
  std::vector<UnpivotRow> rows;
  for (const Column& column : input.columns()) {
    if (!read.contains(column.attribute().id))
      rows.push_back({{make_expr(UnresolvedName{column.qualified_name()})}});
  }
  return rows;
}
}  // namespace

Relation resolve(const UnresolvedPivot& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  ExpressionResolver resolver(analysis, input.scope);
  Exprs used{resolver.resolve(node.column)};
  const Type type = used[0]->type;
  if (!is_orderable(type))
    throw_analysis("INCOMPARABLE_PIVOT_COLUMN",
                   str_cat("A pivot cannot compare values of ", type.sql(), '.'));
  std::vector<Item> results;
  for (const ExprPtr& aggregate : node.aggregates) {
    results.push_back(resolver.resolve_item(aggregate));
    require_aggregated(results.back());
    used.push_back(results.back().expr);
  }
  // With such results Spark aggregates by the pivot column first, so even a count is null for an absent
  // value. With others it makes the arguments null in the rows of other values, and `first` skips all nulls.
  const bool null_if_absent = std::ranges::all_of(results, [](const Item& result) {
    return result.expr->type.is_numeric() || result.expr->type.is(TypeId::kBoolean);
  });

  UnresolvedSelect select{
      nullptr, node.keys.value_or(Exprs{other_columns(input, used)}), {Grouping::Kind::kSets}};
  for (const ExprPtr& key : select.items) key_index(select.grouping, key);
  for (const ExprPtr& written : node.values) {
    const auto [value, label] = pivot_value(written, type, resolver);
    const ExprPtr matches = call_of("<=>", {without_alias(node.column), make_literal(value)});
    const ExprPtr present =
        aggregated_where(call_of("max", {make_literal(Value::of_boolean(true))}), matches, false);
    for (size_t i = 0; i < results.size(); ++i) {
      const ExprPtr result = aggregated_where(without_alias(node.aggregates[i]), matches, !null_if_absent);
      select.items.push_back(named(results.size() == 1 ? label : str_cat(label, '_', results[i].name),
                                   null_if_absent ? call_of("when", {present, result}) : result));
    }
  }
  return select_from(input, select, analysis);
}

Relation resolve(const UnresolvedUnpivot& node, Analysis& analysis) {
  const Relation input = resolve(node.input, analysis);
  ExpressionResolver resolver(analysis, input.scope);
  const std::vector<UnpivotRow> rows =
      node.rows ? *node.rows : rows_of_other_columns(input, resolver.resolve_all(node.ids.value_or(Exprs{})));
  if (rows.empty()) throw_analysis("UNPIVOT_REQUIRES_VALUE_COLUMNS", "There is no column to unpivot.");

  Exprs used;
  Exprs structs;
  std::vector<std::vector<Type>> types(node.value_columns.size());
  for (const UnpivotRow& row : rows) {
    if (row.cells.size() != types.size()) {
      // Spark has no condition for a set that is shorter than the first.
      throw_analysis(row.cells.size() < rows[0].cells.size() ? "" : "UNPIVOT_VALUE_SIZE_MISMATCH",
                     str_cat("Each set to unpivot needs ", types.size(), " columns."));
    }
    NameParts names;
    Exprs fields(1);
    for (size_t i = 0; i < types.size(); ++i) {
      if (row.cells[i]->is<UnresolvedStar>()) throw unsupported("a star among the values of unpivot");
      const Item cell = resolver.resolve_item(row.cells[i]);
      used.push_back(cell.expr);
      names.push_back(cell.name);
      types[i].push_back(cell.expr->type);
      fields.push_back(named(node.value_columns[i], without_alias(row.cells[i])));
    }
    const std::string label = row.label.value_or(str_join(names, "_", std::identity()));
    fields[0] = named(node.label_column, make_literal(Value::of_string(label)));
    structs.push_back(call_of("struct", std::move(fields)));
  }
  if (!node.ids) require_plain_columns(used);
  for (size_t i = 0; i < types.size(); ++i) {
    if (common_type_without_strings(types[i], analysis.settings.ansi)) continue;
    throw_analysis("UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
                   str_cat("The columns that go into `", node.value_columns[i], "` have no type in common."));
  }
  Exprs items = node.ids.value_or(Exprs{other_columns(input, used)});
  items.push_back(call_of("inline", {call_of("array", std::move(structs))}));
  const Relation result = select_from(input, {nullptr, std::move(items)}, analysis);
  return make_relation(result.plan, {.columns = result.columns(), .below = input.scope, .seals_below = true});
}
}  // namespace skiff
