#include "types/type_json.h"

#include <simdjson.h>

#include <functional>

#include "errors/spark_error.h"
#include "types/collation.h"
#include "types/json_string.h"
#include "types/spatial.h"

namespace skiff {
std::string json_type_name(const Type& type) {
  if (!type.user_type().empty()) {
    const std::string name = json_string_member(type.user_type(), "class").value_or("PythonUserDefined");
    return ascii_lower(name.substr(name.rfind('.') + 1));
  }
  switch (type.id()) {
    case TypeId::kByte:
      return "byte";
    case TypeId::kShort:
      return "short";
    case TypeId::kInt:
      return "integer";
    case TypeId::kLong:
      return "long";
    case TypeId::kGeometry:
      return str_cat("geometry(", crs_name(type.srid()), ')');
    case TypeId::kGeography:
      return str_cat("geography(", crs_name(type.srid()), ", SPHERICAL)");
    case TypeId::kArray:
      return "array";
    case TypeId::kMap:
      return "map";
    case TypeId::kStruct:
      return "struct";
    default:
      return type.name();
  }
}

namespace {
const char* json_boolean(bool value) { return value ? "true" : "false"; }

/// Every type that is not nested, by its JSON name.
const std::vector<std::pair<std::string, Type>>& named_types() {
  static const auto types = [] {
    std::vector<std::pair<std::string, Type>> all;
    const auto add = [&](const Type& type) { all.emplace_back(json_type_name(type), type); };
    for (int id = 0; id < static_cast<int>(TypeId::kArray); ++id) add(static_cast<TypeId>(id));
    for (const int srid : {kAnySrid, 0, 3857, kDefaultGeographySrid}) {
      add(Type::spatial(TypeId::kGeometry, srid));
      add(Type::spatial(TypeId::kGeography, srid));
    }
    for (int precision = 0; precision <= 9; ++precision) add(Type::time(precision));
    constexpr int kFirstDayField = static_cast<int>(IntervalField::kDay);
    for (int start = 0; start <= static_cast<int>(IntervalField::kSecond); ++start) {
      const int last =
          static_cast<int>(start < kFirstDayField ? IntervalField::kMonth : IntervalField::kSecond);
      for (int end = start; end <= last; ++end) {
        add(Type::interval(static_cast<IntervalField>(start), static_cast<IntervalField>(end)));
      }
    }
    for (int precision = 1; precision <= Type::kMaxPrecision; ++precision) {
      for (int scale = 0; scale <= precision; ++scale) add(Type::decimal(precision, scale));
    }
    return all;
  }();
  return types;
}

Type type_from_element(simdjson::dom::element json);

/// A struct's field keeps the collations of its strings in its metadata, under paths such as "name.element".
/// This replaces each such string by what `visit` gives for it and its path.
Type map_strings(const Type& type, const std::string& path,
                 const std::function<Type(const Type&, const std::string&)>& visit) {
  if (type.is(TypeId::kString)) return visit(type, path);
  if (!type.user_type().empty()) return type;
  const auto part = [&](size_t index) {
    return map_strings(type.fields()[index].type, path + '.' + type.fields()[index].name, visit);
  };
  if (type.is(TypeId::kArray)) return Type::array(part(0), type.fields()[0].nullable);
  return type.is(TypeId::kMap) ? Type::map(part(0), part(1), type.fields()[1].nullable) : type;
}

/// The object's JSON without one member; empty if it has no other.
std::string object_without(simdjson::dom::object object, std::string_view left_out) {
  std::string text;
  for (const auto [key, value] : object) {
    if (key != left_out)
      text += str_cat(text.empty() ? '{' : ',', json_string(key), ':', simdjson::minify(value));
  }
  return text.empty() ? text : text + '}';
}

Field field_from_element(simdjson::dom::element json) {
  Field field{.name = std::string(json["name"].get_string().value()),
              .type = type_from_element(json["type"])};
  if (const auto nullable = json["nullable"]; nullable.is_bool()) field.nullable = nullable.get_bool();
  if (const auto metadata = json["metadata"]; metadata.is_object() && metadata.get_object().size() > 0) {
    field.metadata = object_without(metadata.get_object(), "__COLLATIONS");
    field.type = map_strings(field.type, field.name, [&](const Type& string, const std::string& path) {
      std::string_view name;
      if (metadata["__COLLATIONS"][path].get(name) != simdjson::SUCCESS) return string;
      return with_collation(string, collation_named(name.substr(name.find('.') + 1)));
    });
  }
  return field;
}

Type type_from_element(simdjson::dom::element json) {
  const std::string_view name = json.is_string() ? json.get_string() : json["type"].get_string();
  if (json.is_string()) {
    constexpr std::string_view kCollate = " collate ";
    if (const size_t at = name.find(kCollate); at != std::string_view::npos)
      return with_collation(type_from_json(json_string(name.substr(0, at))),
                            collation_named(name.substr(at + kCollate.size())));
    for (const auto& [known, type] : named_types()) {
      if (known == name) return type;
    }
    if (name.starts_with("char(") || name.starts_with("varchar(")) {
      return Type::string(kBinaryCollation, name[0] == 'c' ? LengthLimit::kChar : LengthLimit::kVarchar,
                          std::atoi(std::string(name.substr(name.find('(') + 1)).c_str()));
    }
  } else if (name == "array") {
    return Type::array(type_from_element(json["elementType"]), json["containsNull"].get_bool());
  } else if (name == "map") {
    return Type::map(type_from_element(json["keyType"]), type_from_element(json["valueType"]),
                     json["valueContainsNull"].get_bool());
  } else if (name == "struct") {
    std::vector<Field> fields;
    const simdjson::dom::array items = json["fields"];
    for (const simdjson::dom::element item : items) fields.push_back(field_from_element(item));
    return Type::structure(std::move(fields));
  } else if (name == "udt") {
    return type_from_element(json["sqlType"]).with_user_type(object_without(json.get_object(), "sqlType"));
  }
  throw unsupported(str_cat("the type \"", name, '"'));
}

std::string field_to_json(Field field) {
  std::string collations;
  field.type = map_strings(field.type, field.name, [&](const Type& string, const std::string& path) {
    if (!is_collated(string)) return string;
    const CollationId id = string.collation();
    collations += str_cat(collations.empty() ? "" : ",", json_string(path),
                          is_icu_collation(id) ? ":\"icu." : ":\"spark.", collation_name(id), '"');
    return with_collation(string, kBinaryCollation);
  });
  if (!collations.empty())
    field.metadata = str_cat(R"({"__COLLATIONS":{)", collations, '}',
                             field.metadata.size() <= 2 ? "}" : ',' + field.metadata.substr(1));
  return str_cat(R"({"name":)", json_string(field.name), R"(,"type":)", type_to_json(field.type),
                 R"(,"nullable":)", json_boolean(field.nullable), R"(,"metadata":)",
                 field.metadata.empty() ? "{}" : field.metadata, '}');
}
}  // namespace

std::string type_to_json(const Type& type) {
  if (const std::string& user = type.user_type(); !user.empty())
    return str_cat(user.substr(0, user.size() - 1), R"(,"sqlType":)", type_to_json(type.with_user_type({})),
                   '}');
  const std::vector<Field>& fields = type.fields();
  switch (type.id()) {
    case TypeId::kArray:
      return str_cat(R"({"type":"array","elementType":)", type_to_json(fields[0].type), R"(,"containsNull":)",
                     json_boolean(fields[0].nullable), '}');
    case TypeId::kMap:
      return str_cat(R"({"type":"map","keyType":)", type_to_json(fields[0].type), R"(,"valueType":)",
                     type_to_json(fields[1].type), R"(,"valueContainsNull":)",
                     json_boolean(fields[1].nullable), '}');
    case TypeId::kStruct:
      return str_cat(R"({"type":"struct","fields":[)", str_join(fields, ",", field_to_json), "]}");
    default:
      return json_string(json_type_name(type));
  }
}

Type type_from_json(std::string_view text) {
  try {
    simdjson::dom::parser parser;
    return type_from_element(parser.parse(text.data(), text.size()));
  } catch (const simdjson::simdjson_error& error) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_JSON_DATA_TYPE",
                     str_cat("This JSON does not describe a data type: ", error.what()));
  }
}
}  // namespace skiff
