#include "codecs/avro/schema_json.h"

#include <algorithm>
#include <cctype>

#include "errors/spark_error.h"

namespace skiff {
namespace {
void check_avro_name(std::string_view name, bool may_have_dots = false) {
  const auto is_allowed = [&](unsigned char letter) {
    return letter >= 0x80 || std::isalnum(letter) != 0 || letter == '_' || (may_have_dots && letter == '.');
  };
  if (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
      std::ranges::all_of(name, is_allowed))
    return;
  throw SparkError(ErrorKind::kAnalysis, "INVALID_COLUMN_NAME_AS_PATH",
                   str_cat("Avro does not allow the name `", name, "`. Give the column an alias."));
}

std::string scalar_avro_json(const AvroSchema& schema) {
  const Type& type = schema.type;
  const std::string kind = str_cat('"', avro_primitive_name(schema.kind), '"');
  std::string more;
  if (const std::string_view logical = avro_logical_name(type.id()); !logical.empty())
    more = str_cat(R"(,"logicalType":")", logical, '"');
  if (type.is(TypeId::kYearMonthInterval) || type.is(TypeId::kDayTimeInterval) || type.is(TypeId::kTime))
    more += str_cat(R"(,"spark.sql.catalyst.type":")", type.name(), '"');
  return more.empty() ? kind : str_cat(R"({"type":)", kind, more, '}');
}
}  // namespace

std::string avro_schema_json(const AvroSchema& schema, const std::string& name, const std::string& space) {
  const auto inner = [&](const AvroSchema& child) { return avro_schema_json(child, name, space); };
  const std::string path = space.empty() ? name : str_cat(space, '.', name);
  check_avro_name(path, true);
  switch (schema.kind) {
    case AvroKind::kUnion:
      return str_cat('[', str_join(schema.children, ",", inner), ']');
    case AvroKind::kArray:
      return str_cat(R"({"type":"array","items":)", inner(schema.children[0]), '}');
    case AvroKind::kMap:
      return str_cat(R"({"type":"map","values":)", inner(schema.children[0]), '}');
    case AvroKind::kFixed:
      return str_cat(R"({"type":"fixed","name":"fixed","namespace":")", path, R"(","size":)",
                     schema.fixed_bytes, R"(,"logicalType":"decimal","precision":)", schema.type.precision(),
                     R"(,"scale":)", schema.type.scale(), '}');
    case AvroKind::kRecord: {
      size_t next = 0;
      const std::string fields = str_join(schema.type.fields(), ",", [&](const Field& field) {
        check_avro_name(field.name);
        return str_cat(R"({"name":")", field.name, R"(","type":)",
                       avro_schema_json(schema.children[next++], field.name, path), '}');
      });
      return str_cat(R"({"type":"record","name":")", name, space.empty() ? "" : R"(","namespace":")", space,
                     R"(","fields":[)", fields, "]}");
    }
    default:
      return scalar_avro_json(schema);
  }
}
}  // namespace skiff
