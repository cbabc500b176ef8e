#include <cmath>

#include "casts/cast.h"
#include "casts/conversion.h"
#include "functions/datetime/family.h"
#include "functions/datetime/session_pattern.h"
#include "functions/datetime/shift.h"
#include "functions/scalar.h"
#include "functions/string/writing.h"
#include "types/decimal.h"
#include "vector/rearrange.h"

// Dates and timestamps to and from text, counts since 1970 and other zones.
namespace skiff {
namespace {
using enum TypeId;
using Use = DatetimePattern::Use;
constexpr std::string_view kDefaultPattern = "yyyy-MM-dd HH:mm:ss";

/// The pattern for a row, which is the call's second argument: compiled once if it is a constant.
class PatternSource {
 public:
  PatternSource(const CallSite& call, Use use, TypeId type)
      : use_(use),
        policy_(type == kTimestampNtz ? SessionPattern::Policy{SessionPattern::Policy::kWithoutLegacy}
                                      : SessionPattern::Policy::of(call.settings)) {
    if (call.arguments.size() < 2) constant_.emplace(kDefaultPattern, use, policy_);
    if (const auto pattern = constant_as(call, 1, kString)) constant_.emplace(pattern->bytes(), use, policy_);
  }
  Trait traits() const {
    return only_if(!constant_ || policy_.kind == SessionPattern::Policy::kException, kRaises);
  }
  /// `recent` is the caller's own, and keeps the pattern of the row before.
  const SessionPattern& get(std::string_view pattern, std::optional<SessionPattern>& recent) const {
    if (constant_) return *constant_;
    return recent && recent->text() == pattern ? *recent : recent.emplace(pattern, use_, policy_);
  }

 private:
  Use use_;
  SessionPattern::Policy policy_;
  std::optional<SessionPattern> constant_;
};

Kernel with_default_pattern(Kernel kernel) {
  return with_defaults(std::move(kernel), 2, {Value::of_string(std::string(kDefaultPattern))});
}

/// `unit` is the microseconds in one of the first argument.
ScalarFunction bind_format(const CallSite& call, const Type& type, int64_t unit) {
  const PatternSource patterns(call, Use::kFormat, type.id());
  const auto format = [=,
                       zone = &zone_for(call, type.is(kLong) ? kTimestamp : type)](const KernelCall& batch) {
    std::optional<SessionPattern> recent;
    return write_rows(batch, [&](std::string& out, uint64_t value, std::string_view pattern) {
      patterns.get(pattern, recent).format(out, static_cast<int64_t>(value * unit), *zone);
    });
  };
  return bind_scalar(call, {type, kString}, kString, with_default_pattern(format),
                     patterns.traits() | only_if(type.is(kLong), kNullable));
}

/// Text in a pattern as a date, a timestamp of either kind, or, for kLong, seconds since 1970.
ScalarFunction bind_parse(const CallSite& call, TypeId result, bool strict) {
  const PatternSource patterns(call, Use::kParse, result);
  const auto parse = [=, zone = &zone_for(call, kTimestamp)](
                         std::string_view text, std::string_view pattern,
                         std::optional<SessionPattern>& recent) -> std::optional<int64_t> {
    const auto parsed = patterns.get(pattern, recent).parse(text);
    if (!parsed && strict) {
      throw SparkError(ErrorKind::kDateTime, "CANNOT_PARSE_TIMESTAMP",
                       str_cat('\'', text, "' is not a time in the pattern '", pattern,
                               "'. `try_to_timestamp` gives NULL for that."));
    }
    if (!parsed) return std::nullopt;
    if (result == kTimestampNtz) return parsed->local_micros;
    const int64_t instant = (parsed->zone ? parsed->zone : zone)->to_utc(parsed->local_micros);
    if (result == kDate) return day_of_micros(zone->to_local(instant));
    return result == kLong ? instant / kMicrosPerSecond : instant;
  };
  const auto kernel = [parse](const KernelCall& batch) {
    std::optional<SessionPattern> recent;
    return map_rows(
        batch, [&](std::string_view text, std::string_view pattern) { return parse(text, pattern, recent); });
  };
  return bind_scalar(call, {kString}, result, with_default_pattern(kernel),
                     patterns.traits() | (strict ? kRaises : kNullable));
}

/// `to_date` and its kin, which without a pattern are casts.
FunctionEntry converting(std::string_view description, std::optional<TypeId> fixed_type, bool lenient) {
  return overloaded(description, 1, 2, [=](const CallSite& call) {
    const TypeId type = fixed_type.value_or(call.settings.timestamp_type);
    const Type& given = type_of(call, 0);
    if (call.arguments.size() == 2 && !is_datetime(given))
      return bind_parse(call, type, call.settings.ansi && !lenient);
    if (const auto special =
            cast_special_datetime(call.arguments[0].constant.value_or(Value()), type, call.settings))
      return bind_scalar(call, {kString}, type, constant_kernel(*special), kNullable);
    const Type source = is_datetime(given) || (given.is_numeric() && type == kTimestamp) ? given : kString;
    const CastKernel cast = make_cast_kernel(
        source, type, lenient ? CastMode::kTry : default_cast_mode(call.settings), call.settings);
    const auto kernel = [convert = cast.kernel](KernelCall batch) {
      const VectorPtr value = flatten(batch.arguments[0]);
      batch.arguments = {&value, 1};
      return convert(batch);
    };
    return bind_scalar(call, {source, kString}, type, kernel,
                       kNullable | kSeesNulls | only_if(cast.can_raise, kRaises));
  });
}

ScalarFunction bind_unix_timestamp(const CallSite& call) {
  if (call.arguments.empty()) {
    ScalarFunction now =
        bind_scalar(call, {}, kLong,
                    constant_kernel(Value::of_long(call.settings.now_micros / kMicrosPerSecond)), kNullable);
    now.variant = str_cat(call.settings.now_micros);
    return now;
  }
  if (!is_datetime(type_of(call, 0))) return bind_parse(call, kLong, call.settings.ansi);
  return bind_scalar(call, {timestamp_type(call, 0), kString}, kLong,
                     lift([](int64_t micros) { return micros / kMicrosPerSecond; }), kNullable);
}

int64_t checked_micros(std::optional<Int128> micros) {
  if (!micros || !fits_slot(*micros, Physical::kInt64)) throw_overflow("TIMESTAMP");
  return static_cast<int64_t>(*micros);
}

/// A count of units of 10^`digits` microseconds as a timestamp.
FunctionEntry from_count(std::string_view description, int digits) {
  return overloaded(description, 1, 1, [digits](const CallSite& call) {
    const Type type = numeric_type(call, 0);
    if (digits < 6 && !type.is_integral() && !type_of(call, 0).is(kNull))
      throw_unexpected_type(call, 0, "INTEGRAL");
    if (!type.is_floating()) {
      const auto scale = [shift = digits - type.scale()](Int128 count) {
        if (shift < 0 && count % kPowersOfTen[-shift] != 0)
          throw SparkError(ErrorKind::kArithmetic, "",
                           "A timestamp cannot hold a fraction of a microsecond.");
        return checked_micros(shift_decimal(count, shift));
      };
      return bind_scalar(call, {type}, kTimestamp, lift(scale), kRaises);
    }
    return bind_scalar(call, {type}, kTimestamp, lift([](double seconds) {
                         return std::isfinite(seconds)
                                    ? std::optional(saturate_to_long(seconds * kMicrosPerSecond))
                                    : std::nullopt;
                       }),
                       kNullable);
  });
}

FunctionEntry to_count(std::string_view description, int64_t unit) {
  return fixed(description, {kTimestamp}, kLong,
               lift([unit](int64_t micros) { return floor_div(micros, unit); }));
}

ScalarFunction bind_convert_timezone(const CallSite& call) {
  using Text = std::string_view;
  if (call.arguments.size() == 2) {
    const auto convert = [source = &zone_for(call, kTimestamp)](Text target, int64_t local) {
      return recent_zone(target).to_local(source->to_utc(local));
    };
    return bind_scalar(call, {kString, kTimestampNtz}, kTimestampNtz, lift(convert), kRaises);
  }
  const auto convert = [](Text source, Text target, int64_t local) {
    return recent_zone(target).to_local(recent_zone(source).to_utc(local));
  };
  return bind_scalar(call, {kString, kString, kTimestampNtz}, kTimestampNtz, lift(convert), kRaises);
}
}  // namespace

void register_datetime_conversions(FunctionRegistry& registry) {
  using In = const CallSite&;
  registry.add({"date_format"}, overloaded("The timestamp in a pattern.", 2, 2,
                                           [](In call) { return bind_format(call, kTimestamp, 1); }));
  registry.add({"from_unixtime"}, overloaded("Seconds since 1970 in a pattern.", 1, 2, [](In call) {
                 return bind_format(call, kLong, kMicrosPerSecond);
               }));
  registry.add({"to_date"},
               converting("The date that text spells, in a pattern if one is given.", kDate, false));
  registry.add({"try_to_date"}, converting("As to_date, but NULL for bad text.", kDate, true));
  registry.add({"to_timestamp"}, converting("The timestamp that text spells, in a pattern if one is given.",
                                            std::nullopt, false));
  registry.add({"try_to_timestamp"},
               converting("As to_timestamp, but NULL for bad text.", std::nullopt, true));
  registry.add({"to_timestamp_ltz"},
               converting("As to_timestamp, always with the session's zone.", kTimestamp, false));
  registry.add({"to_timestamp_ntz"},
               converting("As to_timestamp, always without a zone.", kTimestampNtz, false));
  registry.add({"unix_timestamp", "to_unix_timestamp"},
               overloaded("The seconds since 1970 of a time, of text in a pattern, or of now.", 0, 2,
                          bind_unix_timestamp));
  registry.add({"timestamp_seconds"}, from_count("The timestamp so many seconds after 1970.", 6));
  registry.add({"timestamp_millis"}, from_count("The timestamp so many milliseconds after 1970.", 3));
  registry.add({"timestamp_micros"}, from_count("The timestamp so many microseconds after 1970.", 0));
  registry.add({"unix_seconds"}, to_count("The whole seconds since 1970.", kMicrosPerSecond));
  registry.add({"unix_millis"}, to_count("The whole milliseconds since 1970.", 1000));
  registry.add({"unix_micros"}, to_count("The microseconds since 1970.", 1));
  const Kernel same_day = lift([](int32_t day) { return day; });
  registry.add({"unix_date"}, fixed("The days since 1970.", {kDate}, kInt, same_day));
  registry.add({"date_from_unix_date"}, fixed("The date so many days after 1970.", {kInt}, kDate, same_day));
  registry.add(
      {"from_utc_timestamp"},
      fixed("A time in UTC as the wall clock of a zone.", {kTimestamp, kString}, kTimestamp,
            lift([](int64_t micros, std::string_view zone) { return recent_zone(zone).to_local(micros); }),
            kRaises));
  registry.add(
      {"to_utc_timestamp"},
      fixed("The wall clock of a zone as a time in UTC.", {kTimestamp, kString}, kTimestamp,
            lift([](int64_t micros, std::string_view zone) { return recent_zone(zone).to_utc(micros); }),
            kRaises));
  registry.add({"convert_timezone"},
               overloaded("A wall-clock time moved from one zone to another.", 2, 3, bind_convert_timezone));
  registry.add({"dayname"}, fixed("The weekday's short name.", {kDate}, kString, lift([](int32_t day) {
                                    return std::string(weekday_name(weekday_of(day)).substr(0, 3));
                                  })));
  registry.add({"monthname"}, fixed("The month's short name.", {kDate}, kString, lift([](int32_t day) {
                                      return std::string(month_name(civil_from_days(day).month).substr(0, 3));
                                    })));
}
}  // namespace skiff
