#include "codecs/scalar_text.h"

#include "codecs/quick_scalars.h"
#include "errors/str_cat.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/real_text.h"
#include "types/value_text.h"
#include "types/variant_builder.h"

namespace skiff {
namespace {
using enum TypeId;

std::optional<bool> boolean_of_text(std::string_view text) {
  const std::string word = text.size() <= 5 ? ascii_lower(text) : "";
  return word == "true" || word == "false" ? std::optional(word == "true") : std::nullopt;
}

std::optional<Int128> decimal_of_text(std::string_view text, const Type& type) {
  std::string digits(text);
  std::erase(digits, ',');
  const auto number = parse_decimal(digits);
  const auto value = number ? number->at_scale(type.scale()) : std::nullopt;
  return value && fits_precision(*value, type.precision()) ? value : std::nullopt;
}

std::optional<int32_t> date_of_text(std::string_view text, const TemporalFormat& format) {
  if (!format.parse) return parse_date(text);
  return format.parse(text).transform(
      [](const TimestampText& parsed) { return day_of_micros(parsed.local_micros); });
}

std::optional<int64_t> time_of_text(std::string_view text, const Type& type, const TemporalFormat& format) {
  const auto nanos_of_day = [](const TimestampText& parsed) {
    return floor_mod(parsed.local_micros, kMicrosPerDay) * 1000;
  };
  const auto nanos = format.parse ? format.parse(text).transform(nanos_of_day) : parse_time(text);
  const auto unit = static_cast<int64_t>(kPowersOfTen[9 - type.precision()]);
  return nanos.transform([&](int64_t exact) { return exact - (exact % unit); });
}

std::optional<int64_t> timestamp_of_text(std::string_view text, const RecordOptions& options) {
  if (!options.timestamp.parse) {
    return quick_timestamp(text, options.zone).or_else([&] {
      return parse_timestamp(text, *options.zone, options.now_micros);
    });
  }
  return options.timestamp.parse(text).transform([&](const TimestampText& parsed) {
    return (parsed.zone ? parsed.zone : options.zone)->to_utc(parsed.local_micros);
  });
}

std::optional<int64_t> timestamp_ntz_of_text(std::string_view text, const TemporalFormat& format) {
  const auto parsed = format.parse ? format.parse(text) : parse_timestamp_text(text);
  return parsed && !parsed->zone && !parsed->time_only ? std::optional(parsed->local_micros) : std::nullopt;
}
}  // namespace

bool append_scalar_text(std::string_view text, const Type& type, const RecordOptions& options,
                        VectorBuilder& out) {
  if (with_quick_reader(type, options, [&](const auto& append) { return append(text, out); })) return true;
  switch (type.id()) {
    case kNull:
      out.append_null();
      return true;
    case kString:
    case kBinary:
      out.append_string(text);
      return true;
    case kBoolean:
      return append_if_read<int8_t>(out, boolean_of_text(text));
    case kByte:
      return append_if_read<int8_t>(out, whole_number<int8_t>(text));
    case kShort:
      return append_if_read<int16_t>(out, whole_number<int16_t>(text));
    case kInt:
      return append_if_read<int32_t>(out, whole_number<int32_t>(text));
    case kLong:
      return append_if_read<int64_t>(out, whole_number<int64_t>(text));
    case kFloat:
      return append_if_read<float>(out, parse_float(text));
    case kDouble:
      return append_if_read<double>(out, parse_double(text));
    case kDecimal:
      return type.physical() == Physical::kInt64 ? append_if_read<int64_t>(out, decimal_of_text(text, type))
                                                 : append_if_read<Int128>(out, decimal_of_text(text, type));
    case kDate:
      return append_if_read<int32_t>(out, date_of_text(text, options.date));
    case kTime:
      return append_if_read<int64_t>(out, time_of_text(text, type, options.time));
    case kTimestamp:
      return append_if_read<int64_t>(out, timestamp_of_text(text, options));
    case kTimestampNtz:
      return append_if_read<int64_t>(out, timestamp_ntz_of_text(text, options.timestamp_ntz));
    case kYearMonthInterval:
      return append_if_read<int32_t>(out, parse_ansi_interval(text, type));
    case kDayTimeInterval:
      return append_if_read<int64_t>(out, parse_ansi_interval(text, type));
    case kCalendarInterval:
      return append_if_read<Int128>(out, parse_calendar_interval(text).transform(pack_interval));
    case kVariant: {
      VariantBuilder variant;
      variant.append_scalar(guess_scalar(text, options));
      out.append_string(variant.finish());
      return true;
    }
    default:
      return false;
  }
}

std::string scalar_text(const Value& value, const RecordOptions& options) {
  const Type& type = value.type();
  const TimeZone& utc = TimeZone::utc();
  if (type.is(kFloat)) return format_real(static_cast<float>(value.real()));
  if (type.is(kDouble)) return format_real(value.real());
  if (type.is(kDecimal)) return format_decimal_scientific(value.integer(), type.scale());
  if (type.is(kTimestamp)) return options.timestamp.format(value.as_long(), *options.zone);
  if (type.is(kTimestampNtz)) return options.timestamp_ntz.format(value.as_long(), utc);
  if (type.is(kTime) && options.time.format) return options.time.format(value.as_long() / 1000, utc);
  if (type.is(kDate) && options.date.format)
    return options.date.format(static_cast<int64_t>(value.integer() * kMicrosPerDay), utc);
  return format_integer_slot(value.integer(), type, utc);
}

bool spells_date(std::string_view text, const RecordOptions& options) {
  if (!options.date.parse && quick_date(text)) return true;
  const std::optional<int32_t> day = date_of_text(text, options.date);
  return day && (options.date.parse || format_date(*day) == text);
}

bool spells_timestamp(std::string_view text, const RecordOptions& options) {
  return timestamp_of_text(text, options).has_value();
}

std::optional<TypeId> timestamp_type_of(std::string_view text, const RecordOptions& options) {
  if (options.prefers_ntz && timestamp_ntz_of_text(text, options.timestamp_ntz)) return kTimestampNtz;
  return spells_timestamp(text, options) ? std::optional(kTimestamp) : std::nullopt;
}

Value guess_scalar(std::string_view text, const RecordOptions& options) {
  if (const auto whole = whole_number<int64_t>(text)) return Value::of_long(*whole);
  if (const auto number = parse_decimal(text); number && number->exponent >= -Type::kMaxPrecision) {
    const Type type =
        Type::decimal(Type::kMaxPrecision, static_cast<int>(std::max<int64_t>(-number->exponent, 0)));
    if (const auto digits = decimal_of_text(text, type)) return Value::of_integer(type, *digits);
  }
  if (spells_date(text, options)) return Value::of_integer(kDate, date_of_text(text, options.date).value());
  if (const auto micros = timestamp_of_text(text, options)) return Value::of_integer(kTimestamp, *micros);
  if (const auto truth = boolean_of_text(text)) return Value::of_boolean(*truth);
  return Value::of_string(std::string(text));
}
}  // namespace skiff
