#include "codecs/json/inference.h"
#include "codecs/xml/decoder.h"
#include "codecs/xml/encoder.h"
#include "codecs/xml/inference.h"
#include "functions/collection/rows.h"
#include "functions/json/record_arguments.h"
#include "functions/xml/family.h"

namespace skiff {
namespace {
using enum TypeId;

XmlOptions xml_options_at(const CallSite& call, size_t index, RecordUse use) {
  return read_xml_options(options_argument(call, index, use), use, call.settings);
}

ScalarFunction bind_from_xml(const CallSite& call) {
  const Type type = schema_argument(call);
  const XmlDecoder decoder(type, xml_options_at(call, 2, RecordUse::kRead));
  if (!type.is(kStruct) && !type.is(kVariant))
    throw_mismatch(call.name, "INVALID_XML_SCHEMA", str_cat(type.sql(), " is not a struct or a variant"));
  if (!has_only_string_keys(type))
    throw_mismatch(call.name, "INVALID_XML_MAP_KEY_TYPE",
                   str_cat("the maps in ", type.sql(), " need string keys"));
  return bind_rows(
      call, record_parameters(call), type,
      [decoder](const Row& row, VectorBuilder& out) { decoder.decode(row[0].text(), out); },
      kNullable | kRaises);
}

ScalarFunction bind_to_xml(const CallSite& call) {
  const XmlOptions options = xml_options_at(call, 1, RecordUse::kWrite);
  const Type& type = type_of(call, 0);
  if (!type.is(kStruct) && !type.is(kVariant)) throw_unexpected_type(call, 0, "STRUCT or VARIANT");
  const auto write = [options, type](const Row& row, VectorBuilder& out) {
    std::string text;
    encode_xml(value_at(*row[0].vector, row[0].row), type, options, text);
    if (options.indent.empty()) text += '\n';
    out.append_string(text);
  };
  ScalarFunction function = bind_rows(call, types_of(call), kString, write, kNullable | kRaises);
  function.variant += type.sql();  // The names of the fields are part of the result.
  return function;
}

ScalarFunction bind_schema_of_xml(const CallSite& call) {
  const XmlOptions options = xml_options_at(call, 1, RecordUse::kInfer);
  const std::optional<Type> inferred = infer_xml_type(sample_argument(call), options);
  if (!inferred && options.fail_fast)
    throw SparkError(ErrorKind::kSpark, "", "The argument of `schema_of_xml` is not XML.");
  const Type type =
      settle_json_type(inferred.value_or(Type::structure({{options.corrupt_column, kString}})), {})
          .value_or(Type::structure({}));
  return bind_scalar(call, types_of(call), kString, constant_kernel(Value::of_string(type.sql())),
                     kNeverNull);
}
}  // namespace

XmlOptions read_xml_options(const OptionMap& given_map, RecordUse use, const SqlSettings& settings) {
  const GivenOptions given("XML", given_map, settings);
  XmlOptions options;
  given.read_shared(options, use);
  options.binary_style = binary_style(settings);
  given.refuse("rowValidationXSDPath");
  given.refuse("prefersDecimal", "false");
  given.read_text(options.attribute_prefix, "attributePrefix");
  given.read_text(options.value_tag, "valueTag");
  options.null_value = given.text("nullValue");
  options.case_sensitive = settings.case_sensitive;
  given.read_text(options.wildcard_column, "wildcardColName");
  given.read_flag(options.excludes_attributes, "excludeAttribute");
  given.read_flag(options.trims, "ignoreSurroundingSpaces");
  given.read_flag(options.ignores_namespaces, "ignoreNamespace");
  given.read_flag(options.infers_types, "inferSchema");
  given.read_flag(options.prefers_date, "preferDate");
  given.read_text(options.row_tag, "rowTag");
  given.read_text(options.array_element, "arrayElementName");
  given.read_text(options.indent, "indent");
  given.read_flag(options.validates_names, "validateName");
  return options;
}

void register_xml_functions(FunctionRegistry& registry) {
  registry.add({"from_xml"},
               overloaded("An XML element as a value of the given schema.", 2, 3, bind_from_xml));
  registry.add({"to_xml"}, overloaded("A struct or variant as an XML element.", 1, 2, bind_to_xml));
  registry.add({"schema_of_xml"},
               overloaded("The type of a constant XML element, as DDL.", 1, 2, bind_schema_of_xml));
}
}  // namespace skiff
