#include "codecs/avro/schema.h"

#include <simdjson.h>

#include <algorithm>
#include <map>

#include "codecs/json/decoder.h"
#include "errors/spark_error.h"
#include "types/decimal.h"

namespace skiff {
namespace {
using JsonElement = simdjson::dom::element;

constexpr std::tuple<std::string_view, AvroKind, TypeId> kAvroPrimitives[] = {
    {"null", AvroKind::kNull, TypeId::kNull},     {"boolean", AvroKind::kBoolean, TypeId::kBoolean},
    {"int", AvroKind::kInt, TypeId::kInt},        {"long", AvroKind::kLong, TypeId::kLong},
    {"float", AvroKind::kFloat, TypeId::kFloat},  {"double", AvroKind::kDouble, TypeId::kDouble},
    {"bytes", AvroKind::kBytes, TypeId::kBinary}, {"string", AvroKind::kString, TypeId::kString}};

struct AvroLogicalType {
  std::string_view name;
  AvroKind kind;
  TypeId type;
  int64_t unit;
};
/// The first for each of Spark's types is the one that it writes.
constexpr AvroLogicalType kAvroLogicalTypes[] = {
    {"date", AvroKind::kInt, TypeId::kDate, 1},
    {"time-micros", AvroKind::kLong, TypeId::kTime, 1000},
    {"timestamp-micros", AvroKind::kLong, TypeId::kTimestamp, 1},
    {"timestamp-millis", AvroKind::kLong, TypeId::kTimestamp, 1000},
    {"local-timestamp-micros", AvroKind::kLong, TypeId::kTimestampNtz, 1},
    {"local-timestamp-millis", AvroKind::kLong, TypeId::kTimestampNtz, 1000}};

[[noreturn]] void throw_bad_avro_schema(std::string_view problem) {
  throw SparkError(ErrorKind::kAnalysis, "", str_cat("The Avro schema cannot be used: ", problem, '.'));
}

std::string text_member(JsonElement json, std::string_view key) {
  std::string_view text;
  return json[key].get(text) == simdjson::SUCCESS ? std::string(text) : "";
}

AvroSchema make_avro_union(std::vector<AvroSchema> branches) {
  AvroSchema result{.kind = AvroKind::kUnion, .children = std::move(branches)};
  Schema members;
  for (const AvroSchema& branch : result.children) {
    if (branch.kind == AvroKind::kUnion) throw_bad_avro_schema("a union holds another");
    result.nullable = result.nullable || branch.kind == AvroKind::kNull;
    if (branch.kind != AvroKind::kNull) members.push_back({str_cat("member", members.size()), branch.type});
  }
  const auto are = [&](TypeId narrow, TypeId wide) {
    return members.size() == 2 && std::min(members[0].type.id(), members[1].type.id()) == narrow &&
           std::max(members[0].type.id(), members[1].type.id()) == wide;
  };
  if (members.size() == 1) result.type = members[0].type;
  if (members.size() > 1) result.type = Type::structure(members);
  if (are(TypeId::kInt, TypeId::kLong)) result.type = TypeId::kLong;
  if (are(TypeId::kFloat, TypeId::kDouble)) result.type = TypeId::kDouble;
  return result;
}

/// Empty for a default of a type that Avro and Spark spell differently in JSON.
std::optional<Value> default_of(JsonElement json, const Type& type) {
  if (json.is_null()) return Value(type);
  if (type.is_nested() ? simdjson::minify(json).size() > 2
                       : type.id() > TypeId::kString || type.is(TypeId::kDecimal))
    return std::nullopt;
  JsonDocument document({});
  VectorBuilder out(type.as_nullable());
  const std::string text = simdjson::minify(json);
  if (!JsonDecoder(type.as_nullable(), {}).decode(document.parse(text), text, out)) return std::nullopt;
  return value_at(out.current(), 0);
}

/// The interval or time that Spark noted on a number, or else the schema's own type.
Type noted_type(const AvroSchema& schema, const std::string& name) {
  const bool months = schema.type.is(TypeId::kInt);
  for (int start = months ? 0 : 2; start < (months ? 2 : 6) && (months || schema.type.is(TypeId::kLong));
       ++start) {
    for (int end = start; end < (months ? 2 : 6); ++end) {
      Type type = Type::interval(static_cast<IntervalField>(start), static_cast<IntervalField>(end));
      if (type.name() == name) return type;
    }
  }
  for (int precision = 0; precision <= 6 && schema.type.is(TypeId::kTime); ++precision) {
    if (Type::time(precision).name() == name) return Type::time(precision);
  }
  return schema.type;
}

class AvroSchemaReader {
 public:
  AvroSchema read(JsonElement json, const std::string& space) {
    ++nodes_;
    if (json.is_string()) return named(std::string(json.get_string().value()), space);
    if (json.is_array()) {
      std::vector<AvroSchema> branches;
      for (const JsonElement branch : simdjson::dom::array(json)) branches.push_back(read(branch, space));
      return make_avro_union(std::move(branches));
    }
    const std::string kind = text_member(json, "type");
    if (kind == "array" || kind == "map") {
      const AvroSchema item = read(json[kind == "map" ? "values" : "items"], space);
      if (kind == "array") return {AvroKind::kArray, Type::array(item.type, item.nullable), false, {item}};
      return {AvroKind::kMap, Type::map(TypeId::kString, item.type, item.nullable), false, {item}};
    }
    if (kind == "record" || kind == "error" || kind == "enum" || kind == "fixed")
      return define(json, kind, space);
    AvroSchema schema = with_logical_type(read(json["type"], space), json);
    const std::string noted = text_member(json, "spark.sql.catalyst.type");
    if (!noted.empty() && schema.kind != AvroKind::kUnion) schema.type = noted_type(schema, noted);
    return schema;
  }

 private:
  /// Names can make a schema grow exponentially with its text.
  static constexpr size_t kMaxNodes = 1'000'000;

  AvroSchema named(const std::string& name, const std::string& space) {
    for (const auto& [known, kind, type] : kAvroPrimitives) {
      if (known == name) return {kind, type, kind == AvroKind::kNull};
    }
    auto found = defined_.find(str_cat(space, '.', name));
    if (found == defined_.end()) found = defined_.find(name.contains('.') ? name : '.' + name);
    if (found == defined_.end())
      throw_bad_avro_schema(str_cat("the type ", name, " is unknown or holds itself"));
    nodes_ += found->second.second;
    if (nodes_ > kMaxNodes) throw_bad_avro_schema("it has more than a million parts");
    return found->second.first;
  }

  AvroSchema define(JsonElement json, const std::string& kind, std::string space) {
    std::string name(json["name"].get_string().value());
    if (json["namespace"].is_string()) space = text_member(json, "namespace");
    if (!name.contains('.')) name = str_cat(space, '.', name);
    const size_t earlier = nodes_;
    AvroSchema schema{AvroKind::kRecord};
    if (kind == "fixed") {
      schema = with_logical_type({.kind = AvroKind::kFixed,
                                  .type = TypeId::kBinary,
                                  .fixed_bytes = json["size"].get_uint64().value()},
                                 json);
    } else if (kind == "enum") {
      schema = {AvroKind::kEnum, TypeId::kString};
      for (const JsonElement symbol : simdjson::dom::array(json["symbols"]))
        schema.symbols.emplace_back(symbol.get_string().value());
    } else {
      Schema fields;
      for (const JsonElement field : simdjson::dom::array(json["fields"])) {
        AvroSchema& child =
            schema.children.emplace_back(read(field["type"], name.substr(0, name.rfind('.'))));
        if (field["default"].error() == simdjson::SUCCESS)
          child.default_value = default_of(field["default"], child.type);
        fields.push_back({std::string(field["name"].get_string().value()), child.type, child.nullable});
      }
      schema.type = Type::structure(std::move(fields));
    }
    defined_[name] = {schema, nodes_ - earlier};
    return schema;
  }

  /// As Avro says, a logical type that is unknown or does not suit is ignored.
  static AvroSchema with_logical_type(AvroSchema schema, JsonElement json) {
    const std::string name = text_member(json, "logicalType");
    for (const AvroLogicalType& logical : kAvroLogicalTypes) {
      if (logical.name == name && logical.kind == schema.kind)
        return {.kind = schema.kind, .type = logical.type, .unit = logical.unit};
    }
    if (name == "decimal" && schema.type.is(TypeId::kBinary)) {
      const auto number = [&](std::string_view key) {
        return json[key].is_int64()
                   ? static_cast<int>(std::clamp<int64_t>(json[key].get_int64().value(), -1, 1000))
                   : 0;
      };
      if (number("precision") > 0) schema.type = Type::decimal(number("precision"), number("scale"));
    }
    return schema;
  }

  std::map<std::string, std::pair<AvroSchema, size_t>> defined_;
  size_t nodes_ = 0;
};

AvroSchema scalar_avro_schema(const Type& type) {
  for (const auto& [name, kind, id] : kAvroPrimitives) {
    if (type.is(id)) return {kind, type, kind == AvroKind::kNull};
  }
  for (const AvroLogicalType& logical : kAvroLogicalTypes) {
    if (type.is(logical.type)) return {.kind = logical.kind, .type = type, .unit = logical.unit};
  }
  if (type.is_integral() || type.is(TypeId::kYearMonthInterval)) return {AvroKind::kInt, type};
  if (type.is(TypeId::kDayTimeInterval)) return {AvroKind::kLong, type};
  if (!type.is(TypeId::kDecimal)) throw_bad_avro_schema(str_cat("Avro has no type for ", type.sql()));
  size_t bytes = 1;
  while (kPowersOfTen[type.precision()] >> ((8 * bytes) - 1) != 0) ++bytes;
  return {.kind = AvroKind::kFixed, .type = type, .fixed_bytes = bytes};
}
}  // namespace

bool AvroSchema::has_members() const {
  return kind == AvroKind::kUnion && type.is(TypeId::kStruct) && children.size() > (nullable ? 2U : 1U);
}

std::string_view avro_primitive_name(AvroKind kind) {
  return std::get<0>(kAvroPrimitives[static_cast<size_t>(kind)]);
}

std::string_view avro_logical_name(TypeId type) {
  const auto* found = std::ranges::find(kAvroLogicalTypes, type, &AvroLogicalType::type);
  return found == std::end(kAvroLogicalTypes) ? "" : found->name;
}

AvroSchema parse_avro_schema(std::string_view json) {
  try {
    simdjson::dom::parser parser;
    return AvroSchemaReader().read(parser.parse(json.data(), json.size()), "");
  } catch (const simdjson::simdjson_error& error) {
    throw_bad_avro_schema(error.what());
  }
}

AvroSchema avro_schema_for(const Type& type, bool nullable) {
  if (nullable && !type.is(TypeId::kNull))
    return make_avro_union({avro_schema_for(type, false), avro_schema_for(TypeId::kNull, true)});
  const bool map = type.is(TypeId::kMap);
  if (!type.is_nested() || (map && !type.fields()[0].type.is(TypeId::kString)))
    return scalar_avro_schema(type);
  AvroSchema schema{type.is(TypeId::kStruct) ? AvroKind::kRecord : AvroKind::kArray, type};
  if (map) schema.kind = AvroKind::kMap;
  for (size_t i = map ? 1 : 0; i < type.fields().size(); ++i)
    schema.children.push_back(avro_schema_for(type.fields()[i].type, type.fields()[i].nullable));
  return schema;
}
}  // namespace skiff
