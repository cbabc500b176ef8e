#include <algorithm>

#include "codecs/json/decoder.h"
#include "codecs/json/encoder.h"
#include "codecs/json/inference.h"
#include "functions/collection/rows.h"
#include "functions/json/family.h"
#include "functions/json/option_map.h"
#include "types/type_json.h"

// Between JSON text and typed values.
namespace skiff {
namespace {
using enum TypeId;

/// The options in the argument at `index`, if the call has that many.
JsonOptions json_options_at(const CallSite& call, size_t index, JsonUse use) {
  std::map<std::string, std::string, std::less<>> given;
  if (index < call.arguments.size()) {
    const std::optional<Value>& map = call.arguments[index].constant;
    if (!map || map->is_null() || !map->type().is(kMap)) {
      throw SparkError(ErrorKind::kAnalysis, "INVALID_OPTIONS.NON_MAP_FUNCTION",
                       str_cat("The options of `", call.name, "` must be a constant `map(...)`."));
    }
    if (!map->type().same_shape(Type::map(kString, kString))) {
      throw SparkError(
          ErrorKind::kAnalysis, "INVALID_OPTIONS.NON_STRING_TYPE",
          str_cat("The options of `", call.name, "` must be strings, not ", map->type().sql(), '.'));
    }
    for (const Value& entry : map->items()) {
      const Value& key = entry.items()[0];
      const Value& value = entry.items()[1];
      if (!value.is_null()) given[ascii_lower(key.bytes())] = value.bytes();
    }
  }
  return read_json_options(given, use, call.settings);
}

void require_nested(const CallSite& call, const Type& type) {
  if (!type.is_nested() && !type.is(kVariant))
    throw_mismatch(call.name, "INVALID_JSON_SCHEMA",
                   str_cat(type.sql(), " is not a struct, an array or a map"));
}

bool has_only_string_keys(const Type& type) {
  if (type.is(kMap) && !type.fields()[0].type.is(kString)) return false;
  return std::ranges::all_of(type.fields(), has_only_string_keys, &Field::type);
}

/// The analyzer has turned the schema, which may be DDL, into its JSON form.
ScalarFunction bind_from_json(const CallSite& call) {
  const Type type = type_from_json(constant_argument(call, 1).bytes()).as_nullable();
  JsonOptions options = json_options_at(call, 2, JsonUse::kRead);
  if (!type_of(call, 0).is(kString) && !type_of(call, 0).is(kNull)) throw_unexpected_type(call, 0, "STRING");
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
  std::vector<Type> parameters = types_of(call);
  parameters[0] = kString;
  return bind_scalar(call, std::move(parameters), type, kernel, traits);
}

ScalarFunction bind_to_json(const CallSite& call) {
  const JsonOptions options = json_options_at(call, 1, JsonUse::kWrite);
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
  const JsonOptions options = json_options_at(call, 1, JsonUse::kInfer);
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
