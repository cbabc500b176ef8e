#include "session/frame_rewrites.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "functions/registry.h"
#include "plan/rewrite.h"
#include "plan/unresolved_expressions.h"
#include "plan/unresolved_plans.h"
#include "session/show.h"
#include "sql/grouping_sets.h"
#include "sql/parser.h"
#include "vector/builder.h"

namespace skiff {
namespace {
ExprPtr call_of(std::string name, Exprs arguments) {
  return make_expr(UnresolvedCall{std::move(name), std::move(arguments)});
}
ExprPtr column_named(const std::string& name) { return make_expr(UnresolvedName{{name}}); }
ExprPtr cast_to(const Type& type, ExprPtr value) { return make_expr(UnresolvedCast{std::move(value), type}); }
ExprPtr named(const std::string& name, ExprPtr value) {
  return make_expr(UnresolvedAlias{std::move(value), {name}});
}

constexpr int kMaxPivotValues = 10'000;

/// `expr` with each aggregate call in it limited to the rows that meet `condition`.
ExprPtr aggregated_where(const ExprPtr& expr, const ExprPtr& condition) {
  return transform_up(expr, [&](const ExprPtr& part) {
    const auto* call = part->as<UnresolvedCall>();
    const FunctionEntry* entry = call ? FunctionRegistry::builtin().find(ascii_lower(call->name)) : nullptr;
    if (!entry || !std::holds_alternative<AggregateBinder>(entry->binder)) return part;
    UnresolvedCall limited = *call;
    limited.filter = call->filter ? call_of("and", {condition, call->filter}) : condition;
    return make_expr(std::move(limited), {}, true, part->origin);
  });
}

bool holds_map(const Type& type) {
  return type.is(TypeId::kMap) || std::ranges::any_of(type.fields(), holds_map, &Field::type);
}

/// Numbers stand in for numbers; strings and booleans only for their own type.
bool is_same_family(const Type& left, const Type& right) {
  return left.id() == right.id() || (left.is_numeric() && right.is_numeric());
}

/// Null where the value is null or NaN.
ExprPtr without_nan(ExprPtr value, const Type& type) {
  return type.is_floating() ? call_of("nanvl", {std::move(value), make_literal(Value(type))}) : value;
}
}  // namespace

FrameRewrites::FrameRewrites(Statement& statement, PlanPtr input)
    : statement_(statement), input_(std::move(input)), columns_(statement.analyze(input_)->output) {}

bool FrameRewrites::means(const std::string& name, const Attribute& column) const {
  return statement_.settings().case_sensitive ? name == column.name
                                              : ascii_lower(name) == ascii_lower(column.name);
}

std::vector<std::optional<size_t>> FrameRewrites::chosen(const Names& names) const {
  std::vector<std::optional<size_t>> indexes(columns_.size(),
                                             names.empty() ? std::optional(0UZ) : std::nullopt);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::string> parts = parse_column_name(names[i]);
    const std::string name = str_join(parts, ".", std::identity());
    const auto found =
        std::ranges::find_if(columns_, [&](const Attribute& column) { return means(name, column); });
    if (found == columns_.end()) {
      columns_of({make_expr(UnresolvedName{parts})});  // Throws unless the name means something.
      throw unsupported(str_cat("the nested or qualified column ", name, " in this method"));
    }
    indexes[found - columns_.begin()] = i;
  }
  return indexes;
}

PlanPtr FrameRewrites::with_changes(const Names& names,
                                    FunctionRef<ExprPtr(const Attribute&, size_t)> change) const {
  const auto indexes = chosen(names);
  Exprs changes;
  for (size_t i = 0; i < columns_.size(); ++i) {
    const ExprPtr value = indexes[i] ? change(columns_[i], indexes[i].value_or(0)) : nullptr;
    if (value) changes.push_back(named(columns_[i].name, value));
  }
  return make_plan(UnresolvedWithColumns{input_, std::move(changes)});
}

PlanPtr FrameRewrites::fill_nulls(const Names& names, const std::vector<Value>& values) const {
  return with_changes(names, [&](const Attribute& column, size_t index) -> ExprPtr {
    const Value& value = values.at(values.size() == 1 ? 0 : index);
    if (values.size() == 1 && !is_same_family(column.type, value.type())) return nullptr;
    return call_of("coalesce", {without_nan(column_named(column.name), column.type),
                                cast_to(column.type, make_literal(value))});
  });
}

PlanPtr FrameRewrites::drop_nulls(const Names& names, std::optional<int32_t> min_present) const {
  Exprs tests;
  for (const std::string& name : names) tests.push_back(make_expr(UnresolvedName{parse_column_name(name)}));
  if (names.empty()) {
    for (const Attribute& column : columns_) tests.push_back(column_named(column.name));
  }
  const Attributes typed = columns_of(tests);
  ExprPtr present = make_literal(Value::of_int(0));
  for (size_t i = 0; i < tests.size(); ++i) {
    const ExprPtr is_present = call_of("isnotnull", {without_nan(tests[i], typed[i].type)});
    present = call_of("+", {present, cast_to(TypeId::kInt, is_present)});
  }
  const ExprPtr needed =
      make_literal(Value::of_int(min_present.value_or(static_cast<int32_t>(tests.size()))));
  return make_plan(UnresolvedFilter{input_, call_of(">=", {present, needed})});
}

PlanPtr FrameRewrites::replace(const Names& names,
                               const std::vector<std::pair<Value, Value>>& replacements) const {
  return with_changes(names, [&](const Attribute& column, size_t) -> ExprPtr {
    if (replacements.empty() || !is_same_family(column.type, replacements[0].first.type())) return nullptr;
    Exprs branches;
    for (const auto& [from, to] : replacements) {
      branches.push_back(call_of("=", {column_named(column.name), make_literal(from)}));
      branches.push_back(cast_to(column.type, make_literal(to)));
    }
    branches.push_back(column_named(column.name));
    return call_of("when", std::move(branches));
  });
}

PlanPtr FrameRewrites::conform(const Schema& schema) const {
  Exprs items;
  for (const Field& field : schema) {
    const auto found =
        std::ranges::find_if(columns_, [&](const Attribute& column) { return means(field.name, column); });
    if (found == columns_.end()) {
      items.push_back(
          named(field.name, field.nullable ? make_literal(Value(field.type)) : column_named(field.name)));
      continue;
    }
    const Type& type = found->type;
    if (found->nullable && !field.nullable) {
      throw SparkError(ErrorKind::kAnalysis, "NULLABLE_COLUMN_OR_FIELD",
                       str_cat("The column ", field.name, " may hold nulls, which the schema forbids."));
    }
    if (type.is_nested() && type.name() != field.type.name())
      throw unsupported("DataFrame.to with a new nested type");
    if (type.is(TypeId::kString) && !field.type.is(TypeId::kString)) {
      throw SparkError(ErrorKind::kAnalysis, "INVALID_COLUMN_OR_FIELD_DATA_TYPE",
                       str_cat("The column ", field.name, " is a string, not ", field.type.sql(), "."));
    }
    items.push_back(named(field.name, make_expr(UnresolvedCast{column_named(found->name), field.type,
                                                               UnresolvedCast::Mode::kAnsi})));
  }
  return make_plan(UnresolvedSelect{input_, std::move(items)});
}

PlanPtr FrameRewrites::describe(const Names& names) const {
  Exprs subjects;
  for (const std::string& name : names)
    subjects.push_back(make_expr(UnresolvedName{parse_column_name(name)}));
  const PlanPtr input = names.empty() ? input_ : make_plan(UnresolvedSelect{input_, subjects});
  const PlanPtr typed = statement_.analyze(input);

  // One row holds an array with a struct for each statistic, which `inline` turns into rows.
  Exprs rows;
  for (const std::string statistic : {"count", "mean", "stddev", "min", "max"}) {
    Exprs cells{named("summary", call_of("nullif", {make_literal(Value::of_string(statistic)),
                                                    make_literal(Value::of_string(""))}))};
    for (const Attribute& column : typed->output) {
      if (!column.type.is_numeric() && !column.type.is(TypeId::kString)) continue;
      ExprPtr value = column_named(column.name);
      if (column.type.is(TypeId::kString) && (statistic == "mean" || statistic == "stddev")) {
        value = make_expr(UnresolvedCast{value, TypeId::kDouble, UnresolvedCast::Mode::kTry});
      }
      cells.push_back(named(column.name, cast_to(TypeId::kString, call_of(statistic, {value}))));
    }
    rows.push_back(call_of("struct", std::move(cells)));
  }
  const PlanPtr totals =
      make_plan(UnresolvedSelect{input, {named("rows", call_of("array", rows))}, {Grouping::Kind::kSets}});
  return make_plan(UnresolvedSelect{totals, {call_of("inline", {column_named("rows")})}});
}

PlanPtr FrameRewrites::in_fixed_order() const {
  UnresolvedSort sort{.input = input_, .global = false, .ordinals = true};
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (!holds_map(columns_[i].type))
      sort.keys.push_back({make_literal(Value::of_int(static_cast<int32_t>(i) + 1))});
  }
  return sort.keys.empty() ? input_ : make_plan(std::move(sort));
}

Attributes FrameRewrites::columns_of(const Exprs& items) const {
  return statement_.analyze(make_plan(UnresolvedSelect{input_, items}))->output;
}

std::vector<Value> FrameRewrites::distinct_values(const ExprPtr& column) const {
  PlanPtr plan =
      make_plan(UnresolvedSelect{.input = input_, .items = {named("value", column)}, .distinct = true});
  plan = make_plan(UnresolvedSort{plan, {{column_named("value")}}});
  plan = make_plan(UnresolvedLimit{plan, make_literal(Value::of_int(kMaxPivotValues + 1))});
  std::vector<Value> values;
  statement_.run(statement_.analyze(plan), [&](const Batch& batch) {
    for (RowIndex row = 0; row < batch.rows; ++row) values.push_back(value_at(*batch.columns[0], row));
  });
  if (values.size() <= kMaxPivotValues) return values;
  throw SparkError(
      ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1324",
      str_cat("The pivot column has more than ", kMaxPivotValues, " values. List the ones you want."));
}

PlanPtr FrameRewrites::pivot(const Exprs& keys, const ExprPtr& column, std::vector<Value> values,
                             const Exprs& aggregates) const {
  if (values.empty()) values = distinct_values(column);
  const Type type = columns_of({column}).at(0).type;
  const Attributes results = columns_of(aggregates);
  // With such results Spark aggregates by the pivot column first, so even a count is null for an absent
  // value.
  const bool null_if_absent = std::ranges::all_of(results, [](const Attribute& result) {
    return result.type.is_numeric() || result.type.is(TypeId::kBoolean);
  });
  UnresolvedSelect select{input_, keys, {Grouping::Kind::kSets}};
  for (const ExprPtr& key : keys) key_index(select.grouping, key);
  for (const Value& value : values) {
    TextRows text;
    append_text_rows(text, {{constant_of(value, 1)}, 1}, statement_.settings());
    const std::string label = value.is_null() ? "null" : text[0][0];
    const ExprPtr matches = call_of("<=>", {without_alias(column), cast_to(type, make_literal(value))});
    const ExprPtr present =
        aggregated_where(call_of("max", {make_literal(Value::of_boolean(true))}), matches);
    for (size_t i = 0; i < aggregates.size(); ++i) {
      const ExprPtr result = aggregated_where(without_alias(aggregates[i]), matches);
      select.items.push_back(named(aggregates.size() == 1 ? label : str_cat(label, "_", results.at(i).name),
                                   null_if_absent ? call_of("when", {present, result}) : result));
    }
  }
  return make_plan(std::move(select));
}

PlanPtr FrameRewrites::unpivot(const Exprs& ids, std::optional<Exprs> values, const std::string& name_column,
                               const std::string& value_column) const {
  if (!values) {
    const Attributes kept = columns_of(ids);
    values.emplace();
    for (const Attribute& column : columns_) {
      if (std::ranges::none_of(kept, [&](const Attribute& id) { return means(id.name, column); }))
        values->push_back(column_named(column.name));
    }
  }
  if (values->empty())
    throw SparkError(ErrorKind::kAnalysis, "UNPIVOT_REQUIRES_VALUE_COLUMNS",
                     "There is no column to unpivot.");
  const Attributes typed = columns_of(*values);
  if (typed.size() != values->size()) throw unsupported("a star among the values of unpivot");
  Exprs rows;
  for (size_t i = 0; i < typed.size(); ++i) {
    if (typed[i].type.is(TypeId::kString) != typed[0].type.is(TypeId::kString)) {
      throw SparkError(
          ErrorKind::kAnalysis, "UNPIVOT_VALUE_DATA_TYPE_MISMATCH",
          str_cat("The columns ", typed[0].name, " and ", typed[i].name, " have no type in common."));
    }
    rows.push_back(call_of("struct", {named(name_column, make_literal(Value::of_string(typed[i].name))),
                                      named(value_column, without_alias((*values)[i]))}));
  }
  Exprs items = ids;
  items.push_back(call_of("inline", {call_of("array", std::move(rows))}));
  return make_plan(UnresolvedSelect{input_, std::move(items)});
}
}  // namespace skiff
