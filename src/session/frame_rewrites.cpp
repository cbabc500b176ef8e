#include "session/frame_rewrites.h"

#include <algorithm>

#include "analyzer/name_index.h"
#include "errors/spark_error.h"
#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "sql/parser.h"
#include "vector/builder.h"

namespace skiff {
namespace {
constexpr int kMaxPivotValues = 10'000;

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

/// As a balanced tree, since there may be thousands. Requires: there is one.
ExprPtr sum_of(std::span<const ExprPtr> terms) {
  const size_t half = terms.size() / 2;
  return half == 0 ? terms[0] : call_of("+", {sum_of(terms.first(half)), sum_of(terms.subspan(half))});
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
  NameIndex known;
  for (const Attribute& column : columns_) known.add(column.name);
  for (size_t i = 0; i < names.size(); ++i) {
    const std::vector<std::string> parts = parse_column_name(names[i]);
    const std::string name = str_join(parts, ".", std::identity());
    const std::vector<size_t> found = known.find(name, statement_.settings());
    if (found.empty()) {
      columns_of({make_expr(UnresolvedName{parts})});  // Throws unless the name means something.
      throw unsupported(str_cat("the nested or qualified column ", name, " in this method"));
    }
    indexes[found[0]] = i;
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
  Exprs present{make_literal(Value::of_int(0))};
  for (size_t i = 0; i < tests.size(); ++i)
    present.push_back(cast_to(TypeId::kInt, call_of("isnotnull", {without_nan(tests[i], typed[i].type)})));
  const ExprPtr needed =
      make_literal(Value::of_int(min_present.value_or(static_cast<int32_t>(tests.size()))));
  return make_plan(UnresolvedFilter{input_, call_of(">=", {sum_of(present), needed})});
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

}  // namespace skiff
