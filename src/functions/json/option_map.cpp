#include "functions/json/option_map.h"

namespace skiff {
namespace {
JsonSyntax read_json_syntax(const GivenOptions& given) {
  JsonSyntax syntax;
  given.read_flag(syntax.single_quotes, "allowSingleQuotes");
  given.read_flag(syntax.non_numeric_numbers, "allowNonNumericNumbers");
  given.read_flag(syntax.comments, "allowComments");
  given.read_flag(syntax.unquoted_names, "allowUnquotedFieldNames");
  given.read_flag(syntax.leading_zeros, "allowNumericLeadingZeros");
  given.read_flag(syntax.any_escape, "allowBackslashEscapingAnyCharacter");
  given.read_flag(syntax.control_characters, "allowUnquotedControlChars");
  return syntax;
}

void refuse_missing_json_options(const GivenOptions& given, RecordUse use) {
  if (use == RecordUse::kWrite) {
    given.refuse("sortKeys", "false");
    return;
  }
  for (const std::string_view option : {"maxNestingDepth", "maxNumLen", "maxStringLen"}) given.refuse(option);
}
}  // namespace

JsonOptions read_json_options(const OptionMap& given_map, RecordUse use, const SqlSettings& settings) {
  const GivenOptions given("JSON", given_map, settings);
  refuse_missing_json_options(given, use);
  JsonOptions options;
  options.syntax = read_json_syntax(given);
  given.read_shared(options, use);
  given.read_flag(options.ignore_null_fields, "ignoreNullFields", "spark.sql.jsonGenerator.ignoreNullFields");
  given.read_flag(options.writes_only_ascii, "writeNonAsciiCharacterAsCodePoint");
  given.read_flag(options.pretty, "pretty");
  given.read_flag(options.primitives_as_string, "primitivesAsString");
  given.read_flag(options.infers_timestamps, "inferTimestamp");
  given.read_flag(options.prefers_decimal, "prefersDecimal");
  given.read_flag(options.drop_null_fields, "dropFieldIfAllNull");
  return options;
}
}  // namespace skiff
