#include <algorithm>

#include "codecs/json/decoder.h"
#include "codecs/json/encoder.h"
#include "codecs/json/inference.h"
#include "functions/collection/rows.h"
#include "functions/json/family.h"
#include "functions/json/option_map.h"
#include "functions/json/record_arguments.h"

// Between JSON text and typed values.
namespace skiff {
namespace {
using enum TypeId;

/// The options in the argument at `index`, if the call has that many.
JsonOptions json_options_at(const CallSite& call, size_t index, RecordUse use) {
  return read_json_options(options_argument(call, index, use), use, call.settings);
}

void require_nested(const CallSite& call, const Type& type) {
  if (!type.is_nested() && !type.is(kVariant))
    throw_mismatch(call.name, "INVALID_JSON_SCHEMA",
                   str_cat(type.sql(), " is not a struct, an array or a map"));
}

ScalarFunction bind_from_json(const CallSite& call) {
  const Type type = schema_argument(call);
  JsonOptions options = json_options_at(call, 2, RecordUse::kRead);
  std::vector<Type> parameters = record_parameters(call);
  require_nested(call, type);
  if (!has_only_string_keys(type))
    throw_mismatch(call.name, "INVALID_JSON_MAP_KEY_TYPE",
                   str_cat("the maps in ", type.sql(), " need string keys"));
  const Trait traits = kNullable | only_if(options.fail_fast, kRaises);
  const auto kernel = [decoder =
                           JsonDecoder(type, std::move(options))](const KernelCall& batch) -> VectorPtr {
    JsonDocument document(decoder.options().syntax);
    VectorBuilder out(batch.type, batch.rows);
    for (RowIndex row = 0; row < batch.rows; ++row) {
      const Cell record = Row{batch.arguments, row}[0];
      record.is_null() ? out.append_null() : decoder.decode(record.text(), document, out);
    }
    return out.finish();
  };

  return bind_scalar(call, std::move(parameters), type, kernel, traits);
}

ScalarFunction bind_to_json(const CallSite& call) {
  const JsonOptions options = json_options_at(call, 1, RecordUse::kWrite);
  const Type& type = type_of(call, 0);
  if (!type.is(kNull)) require_nested(call, type);
  check_json_encodable(type);
  const auto kernel = [options, type](const KernelCall& batch) -> VectorPtr {
    VectorBuilder out(kString, batch.rows);
    std::string text;
    for (RowIndex row = 0; row < batch.rows; ++row) {
      if (Row{batch.arguments, row}[0].is_null()) {
        out.append_null();
        continue;
      }
      text.clear();
      encode_json(*batch.arguments[0], row, type, options, text);
      out.append_string(text);
    }
    return out.finish();
  };
  ScalarFunction function = bind_scalar(call, types_of(call), kString, kernel, kNullable);
  function.variant += type.sql();  // The names of the fields are part of the result.
  return function;
}

ScalarFunction bind_schema_of_json(const CallSite& call) {
  const JsonOptions options = json_options_at(call, 1, RecordUse::kInfer);
  const Value& text = constant_argument(call, 0);
  if (text.is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "the JSON must not be null");
  if (!text.type().is(kString))
    throw SparkError(ErrorKind::kSpark, "", "The argument of `schema_of_json` must be a string.");
  JsonDocument document(options.syntax);
  const JsonNode* root = document.parse(text.bytes());
  if (!root && !document.was_blank())
    throw SparkError(ErrorKind::kSpark, "", "The argument of `schema_of_json` is not JSON.");
  const Type inferred = root ? infer_json_type(*root, options) : Type();
  Type empty = kString;
  if (inferred.is(kStruct)) empty = Type::structure({});
  if (inferred.is(kArray) && inferred.element().is(kStruct)) empty = Type::array(Type::structure({}));
  const Value ddl = Value::of_string(settle_json_type(inferred, options).value_or(empty).sql());
  return bind_scalar(call, types_of(call), kString, constant_kernel(ddl), kNeverNull);
}
}  // namespace

void register_json_conversions(FunctionRegistry& registry) {
  registry.add({"from_json"}, overloaded("JSON text as a value of the given schema.", 2, 3, bind_from_json));
  registry.add({"to_json"}, overloaded("A struct, array or map as JSON text.", 1, 2, bind_to_json));
  registry.add({"schema_of_json"},
               overloaded("The type of constant JSON text, as DDL.", 1, 2, bind_schema_of_json));
}
}  // namespace skiff
