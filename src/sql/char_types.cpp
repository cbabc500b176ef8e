#include "sql/char_types.h"

#include <algorithm>

#include "sql/type_parser.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
constexpr std::string_view kDeclaredTypeKey = "__CHAR_VARCHAR_TYPE_STRING";

/// As `Type::name`, but it can be parsed whatever the fields are called.
std::string parseable_name(const Type& type) {
  if (!type.is_nested()) return type.name();
  const auto inner = [&](const Field& field) {
    return (type.is(TypeId::kStruct) ? quote_if_needed(field.name) + ':' : "") + parseable_name(field.type);
  };
  const std::string name = type.name();
  return str_cat(name.substr(0, name.find('<') + 1), str_join(type.fields(), ",", inner), '>');
}
}  // namespace

bool has_length_limit(const Type& type) {
  return type.length_limit() != LengthLimit::kNone ||
         std::ranges::any_of(type.fields(), has_length_limit, &Field::type);
}

Type without_length_limits(const Type& type) {
  if (!has_length_limit(type)) return type;
  if (type.is(TypeId::kString)) return Type::string(type.collation());
  Schema fields = type.fields();
  for (Field& field : fields) field.type = without_length_limits(field.type);
  if (type.is(TypeId::kArray)) return Type::array(fields[0].type, fields[0].nullable);
  if (type.is(TypeId::kMap)) return Type::map(fields[0].type, fields[1].type, fields[1].nullable);
  return Type::structure(std::move(fields));
}

Field queried_field(Field field) {
  if (!has_length_limit(field.type)) return field;
  set_metadata_text(field.metadata, kDeclaredTypeKey, parseable_name(field.type));
  field.type = without_length_limits(field.type);
  return field;
}

Field declared_field(Field field) {
  const auto declared = metadata_text(field.metadata, kDeclaredTypeKey);
  if (!declared) return field;
  const SqlSettings settings;
  TokenCursor in(*declared, settings);
  if (Type type = read_stored_type(in); without_length_limits(type).same_shape(field.type))
    field.type = std::move(type);
  set_metadata_text(field.metadata, kDeclaredTypeKey, std::nullopt);
  return field;
}
}  // namespace skiff
