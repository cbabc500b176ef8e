#include "functions/json/given_options.h"

#include <memory>

#include "codecs/scalar_text.h"
#include "errors/spark_error.h"
#include "functions/datetime/session_pattern.h"
#include "types/collation.h"

namespace skiff {
OptionMap options_argument(const CallSite& call, size_t index, RecordUse use) {
  if (index >= call.arguments.size()) return {};
  const std::optional<Value>& map = call.arguments[index].constant;
  if (!map || map->is_null() || !map->type().is(TypeId::kMap)) {
    throw SparkError(ErrorKind::kAnalysis, "INVALID_OPTIONS.NON_MAP_FUNCTION",
                     str_cat("The options of `", call.name, "` must be a constant `map(...)`."));
  }
  if (!with_collation(map->type(), kBinaryCollation)
           .same_shape(Type::map(TypeId::kString, TypeId::kString))) {
    throw SparkError(
        ErrorKind::kAnalysis, "INVALID_OPTIONS.NON_STRING_TYPE",
        str_cat("The options of `", call.name, "` must be strings, not ", map->type().sql(), '.'));
  }
  OptionMap given;
  for (const Value& entry : map->items()) {
    if (!entry.items()[1].is_null()) given[ascii_lower(entry.items()[0].bytes())] = entry.items()[1].bytes();
  }
  if (use != RecordUse::kWrite && given.contains("mode") && ascii_lower(given["mode"]) == "dropmalformed") {
    throw SparkError(ErrorKind::kAnalysis, "PARSE_MODE_UNSUPPORTED",
                     "A function cannot drop a row: its mode must be PERMISSIVE or FAILFAST.");
  }
  if (use != RecordUse::kWrite && given.contains("singlevariantcolumn"))
    throw unsupported("the option singleVariantColumn in a function");
  return given;
}

std::optional<std::string> GivenOptions::text(std::string_view option, std::string_view setting) const {
  if (const auto found = given_.find(ascii_lower(option)); found != given_.end()) return found->second;
  const auto found = settings_.overrides.find(setting);
  return found == settings_.overrides.end() ? std::nullopt : std::optional(found->second);
}

void GivenOptions::read_text(std::string& value, std::string_view option) const {
  value = text(option).value_or(value);
}

void GivenOptions::read_flag(bool& flag, std::string_view option, std::string_view setting) const {
  const auto value = text(option, setting);
  if (!value) return;
  flag = ascii_lower(*value) == "true";
  if (!flag && ascii_lower(*value) != "false") {
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     str_cat("The option ", option, " must be true or false, not \"", *value, "\"."));
  }
}

void GivenOptions::read_limit(size_t& limit, std::string_view option) const {
  const auto value = text(option);
  if (!value) return;
  const auto number = whole_number<int32_t>(*value);
  if (!number) {
    throw SparkError(ErrorKind::kIllegalArgument, "",
                     str_cat("The option ", option, " must be a whole number, not \"", *value, "\"."));
  }
  limit = *number < 0 ? SIZE_MAX : *number;
}

void GivenOptions::refuse(std::string_view option, std::string_view harmless) const {
  if (const auto value = text(option); value && ascii_lower(*value) != harmless)
    throw unsupported(str_cat("the ", format_, " option ", option));
}

TemporalFormat GivenOptions::format(std::string_view option, RecordUse use,
                                    std::string_view written_default) const {
  using Use = DatetimePattern::Use;
  const bool writing = use == RecordUse::kWrite;
  const auto given = text(option);
  if (!given && (!writing || written_default.empty())) return {};
  try {
    const bool has_legacy_form = given && (option == "dateFormat" || option == "timestampFormat");
    const auto pattern = std::make_shared<const SessionPattern>(
        given.value_or(std::string(written_default)), writing ? Use::kFormat : Use::kParse,
        has_legacy_form ? SessionPattern::Policy::of(settings_) : SessionPattern::Policy{});
    return {[pattern](std::string_view value) { return pattern->parse(value); },
            [pattern](int64_t micros, const TimeZone& zone) {
              std::string written;
              pattern->format(written, micros, zone);
              return written;
            },
            given.has_value()};
  } catch (const SparkError& error) {
    // As in Spark, a bad pattern fails only the values that need it.
    return {[error](std::string_view) -> std::optional<TimestampText> { throw error; },
            [error](int64_t, const TimeZone&) -> std::string { throw error; }, true};
  }
}

void GivenOptions::read_shared(RecordOptions& options, RecordUse use) const {
  refuse("locale", "en-us");
  options.zone = &TimeZone::named(text("timeZone").value_or(settings_.time_zone));
  options.now_micros = settings_.now_micros;
  options.date = format("dateFormat", use);
  options.time = format("timeFormat", use);
  options.timestamp = format("timestampFormat", use, "yyyy-MM-dd'T'HH:mm:ss.SSSXXX");
  options.timestamp_ntz = format("timestampNTZFormat", use, "yyyy-MM-dd'T'HH:mm:ss.SSS");
  bool falls_back = false;
  read_flag(falls_back, "enableDateTimeParsingFallback");
  for (TemporalFormat* pattern : {&options.date, &options.timestamp}) {
    if (!falls_back || !pattern->parse || use != RecordUse::kRead) continue;
    pattern->parse = [parse = pattern->parse](std::string_view value) {
      return parse(value).or_else([&] { return parse_timestamp_text(value); });
    };
  }
  options.fail_fast = ascii_lower(text("mode").value_or("")) == "failfast";
  options.drops_malformed = ascii_lower(text("mode").value_or("")) == "dropmalformed";
  options.prefers_ntz = settings_.timestamp_type == TypeId::kTimestampNtz;
  options.corrupt_column =
      text("columnNameOfCorruptRecord", "spark.sql.columnNameOfCorruptRecord").value_or("_corrupt_record");
}
}  // namespace skiff
