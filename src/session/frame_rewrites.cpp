#include "session/frame_rewrites.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "plan/unresolved_expressions.h"
#include "plan/unresolved_plans.h"
#include "sql/parser.h"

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
      statement_.analyze(make_plan(UnresolvedSelect{input_, {make_expr(UnresolvedName{parts})}}));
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
  const PlanPtr typed = statement_.analyze(make_plan(UnresolvedSelect{input_, tests}));
  ExprPtr present = make_literal(Value::of_int(0));
  for (size_t i = 0; i < tests.size(); ++i) {
    const ExprPtr is_present = call_of("isnotnull", {without_nan(tests[i], typed->output[i].type)});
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
}  // namespace skiff
