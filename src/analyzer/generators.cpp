#include "analyzer/generators.h"

#include <algorithm>

#include "analyzer/named_arguments.h"
#include "analyzer/operators.h"
#include "analyzer/structs.h"
#include "eval/fold.h"
#include "functions/scalar.h"
#include "plan/calls.h"

namespace skiff {
namespace {
/// The array of structs that `stack(rows, values...)` spreads.
ExprPtr stacked_rows(const Exprs& arguments, const SqlSettings& settings) {
  if (arguments.size() < 2) throw_argument_count("stack", "2 or more", arguments.size());
  if (!arguments[0]->type.is(TypeId::kInt))
    throw_mismatch("stack", "UNEXPECTED_INPUT_TYPE", "the row count must be an int");
  if (!is_foldable(arguments[0]))
    throw_mismatch("stack", "NON_FOLDABLE_INPUT", "the row count must be a constant");
  const int64_t count = evaluate_constant(arguments[0]).as_long();
  constexpr int64_t kMaxRows = 1'000'000;
  if (count < 1 || count > kMaxRows)
    throw_mismatch("stack", "VALUE_OUT_OF_RANGE", "the row count must be from 1 to a million");
  const size_t width = (arguments.size() + count - 2) / count;
  std::vector<Type> types(width);
  for (size_t i = 1; i < arguments.size(); ++i) {
    Type& type = types[(i - 1) % width];
    if (type.is(TypeId::kNull)) type = arguments[i]->type.as_nullable();
    if (!arguments[i]->type.is(TypeId::kNull) && !arguments[i]->type.same_shape(type))
      throw_mismatch("stack", "STACK_COLUMN_DIFF_TYPES",
                     str_cat("a column has both ", type.sql(), " and ", arguments[i]->type.sql()));
  }
  Exprs rows;
  for (size_t next = 1; std::ssize(rows) < count;) {
    std::vector<Item> fields;
    for (size_t i = 0; i < width; ++i, ++next)
      fields.push_back(
          {coerce(next < arguments.size() ? arguments[next] : make_literal(Value()), types[i], settings),
           str_cat("col", i)});
    rows.push_back(make_struct_call(fields, settings));
  }
  const ExprPtr list = make_scalar_call("array", std::move(rows), settings);
  return coerce(list, list->type.as_nullable(), settings);
}

/// The array or map that a generator spreads.
ExprPtr generated_list(std::string_view name, const Exprs& arguments, const SqlSettings& settings) {
  if (name == "stack") return stacked_rows(arguments, settings);
  if (name == "json_tuple" || name == "collations" || name.starts_with("variant_"))
    return make_scalar_call(name, arguments, settings);
  if (arguments.size() != 1) throw_argument_count(name, "1", arguments.size());
  return arguments[0];
}
}  // namespace

const std::vector<std::string>& generator_names() {
  static const std::vector<std::string> names{"explode",
                                              "explode_outer",
                                              "posexplode",
                                              "posexplode_outer",
                                              "inline",
                                              "inline_outer",
                                              "stack",
                                              "json_tuple",
                                              "collations",
                                              "variant_explode",
                                              "variant_explode_outer"};
  return names;
}

bool is_generator(std::string_view name) { return std::ranges::contains(generator_names(), name); }

PlanPtr Generator::apply(const PlanPtr& input) const {
  Explode explode = node;
  explode.input = input;
  return extend(make_plan(std::move(explode)), columns);
}

Generator resolve_generator(std::string_view name, const Exprs& written, bool outer,
                            ExpressionResolver& resolver) {
  std::vector<ParameterSlot> parameters;
  if (name != "stack" && name != "json_tuple")
    parameters.push_back({name.starts_with("explode") || name.starts_with("pos") ? "collection" : "input"});
  const Exprs arguments =
      has_named_arguments(written) ? arrange_arguments(name, written, parameters) : written;
  const Exprs resolved = resolver.resolve_all(arguments);
  const ExprPtr list = generated_list(name, resolved, resolver.settings());
  const bool map = list->type.is(TypeId::kMap);
  const bool spreads_fields = !name.contains("explode") || name.starts_with("variant_");
  if (spreads_fields ? !list->type.is(TypeId::kArray) || !list->type.element().is(TypeId::kStruct)
                     : !map && !list->type.is(TypeId::kArray))
    throw_mismatch(name, "UNEXPECTED_INPUT_TYPE", str_cat("it cannot spread ", list->type.sql()));
  outer = outer || name.ends_with("_outer");
  Generator generator{
      {nullptr, list, new_attribute("pos", TypeId::kInt, outer),
       new_attribute("col", list->type.element(), outer || (!map && list->type.fields()[0].nullable)), outer},
      {}};
  generator.arguments = resolved;
  const ExprPtr element = make_column(generator.node.element);
  if (name.starts_with("pos"))
    generator.columns.push_back(name_expr("pos", make_column(generator.node.position)));
  if (!map && !spreads_fields) generator.columns.push_back(name_expr("col", element));
  for (size_t i = 0; (map || spreads_fields) && i < element->type.fields().size(); ++i)
    generator.columns.push_back(name_expr(element->type.fields()[i].name, make_get_field(element, i)));
  return generator;
}
}  // namespace skiff
