#include "analyzer/structs.h"

#include <algorithm>

#include "analyzer/operators.h"
#include "functions/scalar.h"
#include "plan/calls.h"

namespace skiff {
std::vector<Item> fields_of(const ExprPtr& value) {
  std::vector<Item> items;
  for (const Field& field : value->type.fields())
    items.push_back({make_get_field(value, items.size()), field.name, std::nullopt, field.metadata});
  return items;
}

ExprPtr make_struct_call(const std::vector<Item>& fields, const SqlSettings& settings) {
  Exprs arguments;
  for (const Item& field : fields) {
    arguments.push_back(make_literal(Value::of_string(field.name)));
    arguments.push_back(field.expr);
  }
  return make_scalar_call("named_struct", std::move(arguments), settings);
}

ExprPtr rebuild_struct(const ExprPtr& original, const std::vector<Item>& fields,
                       const SqlSettings& settings) {
  const ExprPtr rebuilt = make_struct_call(fields, settings);
  if (!original->nullable) return rebuilt;
  return make_case({make_is_null(original)}, {make_literal(Value(rebuilt->type)), rebuilt}, rebuilt->type);
}

ExprPtr update_field(const ExprPtr& given, std::span<const std::string> path, const ExprPtr& replacement,
                     const SqlSettings& settings) {
  if (!given->type.is(TypeId::kStruct))
    throw_mismatch("update_fields", "UNEXPECTED_INPUT_TYPE",
                   str_cat("it needs a struct, not ", given->type.sql()));
  // Editing the previous edit's fields, and not its result, keeps a chain of edits from growing by a power.
  const auto* guard = given->as<Case>();
  const bool guarded = guard && guard->conditions.size() == 1 && guard->results[0]->is<Literal>() &&
                       guard->results[0]->as<Literal>()->value.is_null();
  const ExprPtr value = guarded ? guard->results[1] : given;
  std::vector<Item> fields = fields_of(value);
  if (const auto* built = value->as<Call>(); built && built->function->name == "named_struct") {
    for (size_t i = 0; i < fields.size(); ++i) fields[i].expr = built->arguments[(2 * i) + 1];
  }
  ExprPtr updated = replacement;
  if (path.size() > 1) {
    const ExprPtr inner = make_extract(value, make_literal(Value::of_string(path[0])), settings, nullptr);
    updated = update_field(fields[inner->as<GetField>()->index].expr, path.subspan(1), replacement, settings);
  }
  const auto is_named = [&](const Item& field) { return same_name(field.name, path[0], settings); };
  if (!updated) {
    std::erase_if(fields, is_named);
  } else if (std::ranges::any_of(fields, is_named)) {
    std::ranges::replace_if(fields, is_named, Item{updated, path[0]});
  } else {
    fields.push_back({updated, path[0]});
  }
  if (fields.empty()) throw_mismatch("update_fields", "CANNOT_DROP_ALL_FIELDS", "a struct must keep a field");
  const ExprPtr rebuilt = rebuild_struct(value, fields, settings);
  return guarded ? make_case(guard->conditions, {make_literal(Value(rebuilt->type)), rebuilt}, rebuilt->type)
                 : rebuilt;
}
}  // namespace skiff
