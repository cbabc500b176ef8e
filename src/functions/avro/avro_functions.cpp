#include "codecs/avro/decoder.h"
#include "codecs/avro/encoder.h"
#include "functions/avro/family.h"
#include "functions/collection/rows.h"
#include "functions/json/given_options.h"

namespace skiff {
namespace {
using enum TypeId;

[[noreturn]] void throw_bad_avro_argument(const CallSite& call, std::string_view problem) {
  throw_mismatch(call.name, "TYPE_CHECK_FAILURE_WITH_HINT", problem);
}

/// Empty for NULL.
std::optional<AvroSchema> avro_schema_argument(const CallSite& call, size_t index) {
  if (index >= call.arguments.size()) return std::nullopt;
  const std::optional<Value>& json = call.arguments[index].constant;
  if (!json || !(json->type().is(kString) || json->type().is(kNull)))
    throw_bad_avro_argument(call, "the schema must be a constant string");
  return json->is_null() ? std::nullopt : std::optional(parse_avro_schema(json->bytes()));
}

struct AvroReadingPlan {
  AvroSchema schema;
  bool permissive;
};

/// From the schema at `index` and the options after it.
AvroReadingPlan plan_avro_reading(const CallSite& call, size_t index) {
  const std::optional<AvroSchema> schema = avro_schema_argument(call, index);
  if (!schema) throw_bad_avro_argument(call, "the schema must not be null");
  OptionMap map;
  if (index + 1 < call.arguments.size()) {
    const std::optional<Value>& given = call.arguments[index + 1].constant;
    if (!given || !(given->is_null() || given->type().is(kMap)))
      throw_bad_avro_argument(call, "the options must be a constant map");
    if (!given->items().empty()) map = options_argument(call, index + 1, RecordUse::kRead);
  }
  const GivenOptions options("Avro", map, call.settings);
  options.refuse("avroSchema");
  options.refuse("enableStableIdentifiersForUnionType", "false");
  options.refuse("datetimeRebaseMode", "corrected");
  return {*schema, ascii_lower(options.text("mode").value_or("failfast")) != "failfast"};
}

ScalarFunction bind_from_avro(const CallSite& call) {
  const AvroReadingPlan plan = plan_avro_reading(call, 1);
  const auto read = [plan](const Row& row, VectorBuilder& out) {
    std::string_view bytes = row[0].text();
    if (decode_avro(bytes, plan.schema, out)) return;
    if (!plan.permissive)
      throw SparkError(ErrorKind::kSpark, "MALFORMED_AVRO_MESSAGE",
                       "The bytes are not Avro of the given schema, and the mode is FAILFAST.");
    if (!plan.schema.type.is(kStruct)) return out.append_null();
    for (size_t i = 0; i < plan.schema.type.fields().size(); ++i) out.child(i).append_null();
    out.close_row();
  };
  if (!type_of(call, 0).is(kBinary) && !type_of(call, 0).is(kNull)) throw_unexpected_type(call, 0, "BINARY");
  std::vector<Type> parameters = types_of(call);
  parameters[0] = kBinary;
  const auto or_null = [read](const Row& row, VectorBuilder& out) {
    row[0].is_null() ? out.append_null() : read(row, out);
  };
  return bind_rows(call, std::move(parameters),
                   plan.permissive ? plan.schema.type.as_nullable() : plan.schema.type, or_null,
                   kNullable | kSeesNulls | kRaises);
}

ScalarFunction bind_to_avro(const CallSite& call) {
  const Argument& value = call.arguments[0];
  std::optional<AvroSchema> schema = avro_schema_argument(call, 1);
  if (!schema) schema = avro_schema_for(value.type, value.nullable);
  const auto write = [schema = *schema, type = value.type](const Row& row, VectorBuilder& out) {
    if (row[0].is_null()) return out.append_null();
    std::string bytes;
    encode_avro(*row[0].vector, row[0].row, type, schema, bytes);
    out.append_string(bytes);
  };
  ScalarFunction function = bind_rows(call, types_of(call), kBinary, write, kSeesNulls | kRaises);
  function.variant += str_cat(value.type.sql(), value.nullable ? "" : " NOT NULL");
  return function;
}

ScalarFunction bind_schema_of_avro(const CallSite& call) {
  const AvroReadingPlan plan = plan_avro_reading(call, 0);
  const Type type = plan.permissive ? plan.schema.type.as_nullable() : plan.schema.type;
  return bind_scalar(call, types_of(call), kString, constant_kernel(Value::of_string(type.sql())),
                     kNeverNull);
}
}  // namespace

void register_avro_functions(FunctionRegistry& registry) {
  registry.add({"from_avro"},
               overloaded("Avro bytes as a value, by their schema in JSON.", 2, 3, bind_from_avro));
  registry.add({"to_avro"},
               overloaded("A value as Avro bytes, in a schema if one is given.", 1, 2, bind_to_avro));
  registry.add({"schema_of_avro"},
               overloaded("The type that an Avro schema is read as, as DDL.", 1, 2, bind_schema_of_avro));
}
}  // namespace skiff
