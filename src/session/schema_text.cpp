#include "session/schema_text.h"

#include "errors/str_cat.h"
#include "types/json_string.h"
#include "types/type_json.h"
#include "types/value_text.h"

namespace skiff {
namespace {
void add_branches(std::string& out, const Type& parent, const std::string& indent, int levels) {
  if (levels == 0) return;
  const bool array = parent.is(TypeId::kArray);
  const bool map = parent.is(TypeId::kMap);
  for (const Field& field : parent.fields()) {
    const bool key = map && &field == parent.fields().data();
    const std::string name = array ? "element" : key ? "key" : map ? "value" : field.name;
    const char* flag = array ? "containsNull" : map ? "valueContainsNull" : "nullable";
    out += str_cat(indent, "-- ", name, ": ", json_type_name(field.type));
    out += key ? "\n" : str_cat(" (", flag, " = ", field.nullable ? "true" : "false", ")\n");
    add_branches(out, field.type, indent + "    |", levels - 1);
  }
}
}  // namespace

std::string schema_tree(const Schema& schema, int levels) {
  std::string out = "root\n";
  add_branches(out, Type::structure(schema), " |", levels);
  return out;
}

std::string schema_ddl(const Schema& schema) {
  return str_join(schema, ",", [](const Field& field) {
    const auto comment = json_string_member(field.metadata, "comment");
    return str_cat(quote_if_needed(field.name), " ", field.type.sql(), field.nullable ? "" : " NOT NULL",
                   comment ? " COMMENT " + to_sql(Value::of_string(*comment)) : "");
  });
}
}  // namespace skiff
