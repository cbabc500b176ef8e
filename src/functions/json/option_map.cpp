#include "functions/json/option_map.h"

#include <memory>

#include "errors/spark_error.h"
#include "functions/datetime/pattern.h"

namespace skiff {
namespace {
class GivenJsonOptions {
 public:
  GivenJsonOptions(const std::map<std::string, std::string, std::less<>>& given, const SqlSettings& settings)
      : given_(given), settings_(settings) {}

  std::optional<std::string> text(std::string_view option, std::string_view setting = {}) const {
    if (const auto found = given_.find(ascii_lower(option)); found != given_.end()) return found->second;
    const auto found = settings_.overrides.find(setting);
    return found == settings_.overrides.end() ? std::nullopt : std::optional(found->second);
  }

  void read_flag(bool& flag, std::string_view option, std::string_view setting = {}) const {
    const auto value = text(option, setting);
    if (!value) return;
    flag = ascii_lower(*value) == "true";
    if (!flag && ascii_lower(*value) != "false") {
      throw SparkError(ErrorKind::kIllegalArgument, "",
                       str_cat("The option ", option, " must be true or false, not \"", *value, "\"."));
    }
  }

  /// Refuses any value but `harmless`.
  void refuse(std::string_view option, std::string_view harmless = {}) const {
    if (const auto value = text(option); value && ascii_lower(*value) != harmless)
      throw unsupported(str_cat("the JSON option ", option));
  }

  TemporalFormat format(std::string_view option, JsonUse use, std::string_view written_default = {}) const {
    using Use = DatetimePattern::Use;
    const bool writing = use == JsonUse::kWrite;
    const auto given = text(option);
    if (!given && (!writing || written_default.empty())) return {};
    try {
      const auto pattern = std::make_shared<const DatetimePattern>(
          given.value_or(std::string(written_default)), writing ? Use::kFormat : Use::kParse);
      return {[pattern](std::string_view value) { return pattern->parse(value); },
              [pattern](int64_t micros, const TimeZone& zone) { return pattern->format(micros, zone); }};
    } catch (const SparkError& error) {
      // As in Spark, a bad pattern fails only the values that need it.
      return {[error](std::string_view) -> std::optional<TimestampText> { throw error; },
              [error](int64_t, const TimeZone&) -> std::string { throw error; }};
    }
  }

 private:
  const std::map<std::string, std::string, std::less<>>& given_;
  const SqlSettings& settings_;
};

JsonSyntax read_json_syntax(const GivenJsonOptions& given) {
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

void refuse_missing_json_options(const GivenJsonOptions& given, JsonUse use) {
  given.refuse("locale", "en-us");
  if (use == JsonUse::kWrite) {
    given.refuse("writeNonAsciiCharacterAsCodePoint", "false");
    given.refuse("sortKeys", "false");
    return;
  }
  for (const std::string_view option : {"enableDateTimeParsingFallback", "maxNestingDepth", "maxNumLen",
                                        "maxStringLen", "singleVariantColumn"})
    given.refuse(option);
  if (use == JsonUse::kInfer) given.refuse("inferTimestamp", "false");
}
}  // namespace

JsonOptions read_json_options(const std::map<std::string, std::string, std::less<>>& given_map, JsonUse use,
                              const SqlSettings& settings) {
  const GivenJsonOptions given(given_map, settings);
  refuse_missing_json_options(given, use);
  JsonOptions options;
  options.syntax = read_json_syntax(given);
  options.zone = &TimeZone::named(given.text("timeZone").value_or(settings.time_zone));
  options.now_micros = settings.now_micros;
  options.date = given.format("dateFormat", use);
  options.time = given.format("timeFormat", use);
  options.timestamp = given.format("timestampFormat", use, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
  options.timestamp_ntz = given.format("timestampNTZFormat", use, "yyyy-MM-dd'T'HH:mm:ss.SSS");
  const std::string mode = ascii_lower(given.text("mode").value_or(""));
  if (mode == "dropmalformed" && use != JsonUse::kWrite) {
    throw SparkError(ErrorKind::kAnalysis, "PARSE_MODE_UNSUPPORTED",
                     "A function cannot drop a row: its mode must be PERMISSIVE or FAILFAST.");
  }
  options.fail_fast = mode == "failfast";
  options.corrupt_column = given.text("columnNameOfCorruptRecord", "spark.sql.columnNameOfCorruptRecord")
                               .value_or("_corrupt_record");
  given.read_flag(options.ignore_null_fields, "ignoreNullFields", "spark.sql.jsonGenerator.ignoreNullFields");
  given.read_flag(options.pretty, "pretty");
  given.read_flag(options.primitives_as_string, "primitivesAsString");
  given.read_flag(options.prefers_decimal, "prefersDecimal");
  given.read_flag(options.drop_null_fields, "dropFieldIfAllNull");
  return options;
}
}  // namespace skiff
