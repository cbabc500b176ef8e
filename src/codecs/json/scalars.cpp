#include "codecs/json/scalars.h"

#include <openssl/evp.h>

#include <algorithm>
#include <charconv>

#include "codecs/json/text.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/real_text.h"

namespace skiff {
namespace {
template <class Slot, class T>
bool append_if_read(VectorBuilder& out, const std::optional<T>& value) {
  if (value) out.append_slot(static_cast<Slot>(*value));
  return value.has_value();
}

template <class T>
std::optional<T> whole_number(std::string_view text) {
  T value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

template <class T>
std::optional<T> json_integer(const JsonNode& node) {
  return node.is(JsonKind::kInteger) ? whole_number<T>(node.text) : std::nullopt;
}

/// Spark takes up to 255 as a byte, and wraps it.
std::optional<int16_t> json_byte(const JsonNode& node) {
  const auto value = json_integer<int16_t>(node);
  return value && *value >= INT8_MIN && *value <= UINT8_MAX ? value : std::nullopt;
}

/// Empty, which is no number, for a value that is not a real.
std::string_view json_real_text(const JsonNode& node, const JsonSyntax& syntax) {
  if (node.is(JsonKind::kInteger) && node.text == "-0") return "0";
  const bool word = syntax.non_numeric_numbers && std::ranges::contains(kJsonNonNumericNumbers, node.text);
  return node.is_number() || word ? node.text : "";
}

std::optional<Int128> json_decimal(const JsonNode& node, const Type& type) {
  std::string text(node.text);
  std::erase(text, ',');
  const auto number = parse_decimal(text);
  const auto value = number ? number->at_scale(type.scale()) : std::nullopt;
  return value && fits_precision(*value, type.precision()) ? value : std::nullopt;
}

bool append_base64_bytes(std::string_view text, VectorBuilder& out) {
  std::string letters(text);
  std::erase_if(letters, [](unsigned char letter) { return letter <= ' '; });
  const size_t padding = letters.size() - std::min(letters.find('='), letters.size());
  if (padding > 2 || (padding > 0 && !letters.ends_with('='))) return false;
  std::string bytes(letters.size(), '\0');
  const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                                   reinterpret_cast<const unsigned char*>(letters.data()),
                                   static_cast<int>(letters.size()));
  if (size >= 0) out.append_string(std::string_view(bytes).substr(0, size - padding));
  return size >= 0;
}

std::optional<int32_t> json_date(std::string_view text, const TemporalFormat& format) {
  if (!format.parse) return parse_date(text).or_else([&] { return whole_number<int32_t>(text); });
  const auto parsed = format.parse(text);
  return parsed ? std::optional<int32_t>(day_of_micros(parsed->local_micros)) : std::nullopt;
}

std::optional<int64_t> json_time(std::string_view text, const Type& type, const TemporalFormat& format) {
  const auto nanos_of_day = [](const TimestampText& parsed) -> int64_t {
    return (parsed.local_micros - (day_of_micros(parsed.local_micros) * kMicrosPerDay)) * 1000;
  };
  const auto nanos = format.parse ? format.parse(text).transform(nanos_of_day) : parse_time(text);
  const auto unit = static_cast<int64_t>(kPowersOfTen[9 - type.precision()]);
  return nanos.transform([&](int64_t exact) { return exact - (exact % unit); });
}

std::optional<int64_t> json_timestamp(const JsonNode& node, const JsonOptions& options) {
  if (!node.is(JsonKind::kString)) {
    return json_integer<int64_t>(node).transform(
        [](uint64_t seconds) { return static_cast<int64_t>(seconds * kMicrosPerSecond); });
  }
  if (!options.timestamp.parse) return parse_timestamp(node.text, *options.zone, options.now_micros);
  return options.timestamp.parse(node.text).transform([&](const TimestampText& parsed) {
    return (parsed.zone ? parsed.zone : options.zone)->to_utc(parsed.local_micros);
  });
}

std::optional<int64_t> json_timestamp_ntz(std::string_view text, const TemporalFormat& format) {
  const auto parsed = format.parse ? format.parse(text) : parse_timestamp_text(text);
  return parsed && !parsed->zone && !parsed->time_only ? std::optional(parsed->local_micros) : std::nullopt;
}

/// The types that only a string can be.
bool decode_json_text(std::string_view text, const Type& type, const JsonOptions& options,
                      VectorBuilder& out) {
  using enum TypeId;
  if (type.is(kBinary)) return append_base64_bytes(text, out);
  if (text.empty()) return false;
  switch (type.id()) {
    case kDate:
      return append_if_read<int32_t>(out, json_date(text, options.date));
    case kTime:
      return append_if_read<int64_t>(out, json_time(text, type, options.time));
    case kTimestampNtz:
      return append_if_read<int64_t>(out, json_timestamp_ntz(text, options.timestamp_ntz));
    case kYearMonthInterval:
      return append_if_read<int32_t>(out, parse_ansi_interval(text, type));
    case kDayTimeInterval:
      return append_if_read<int64_t>(out, parse_ansi_interval(text, type));
    default:
      if (!append_if_read<Int128>(out, parse_calendar_interval(text).transform(pack_interval)))
        out.append_null();
      return true;
  }
}
}  // namespace

bool decode_json_scalar(const JsonNode& node, const Type& type, const JsonOptions& options,
                        VectorBuilder& out) {
  using enum TypeId;
  switch (type.id()) {
    case kBoolean:
      if (node.is(JsonKind::kBoolean)) out.append_slot<int8_t>(node.text == "true" ? 1 : 0);
      return node.is(JsonKind::kBoolean);
    case kByte:
      return append_if_read<int8_t>(out, json_byte(node));
    case kShort:
      return append_if_read<int16_t>(out, json_integer<int16_t>(node));
    case kInt:
      return append_if_read<int32_t>(out, json_integer<int32_t>(node));
    case kLong:
      return append_if_read<int64_t>(out, json_integer<int64_t>(node));
    case kFloat:
      return append_if_read<float>(out, parse_float(json_real_text(node, options.syntax)));
    case kDouble:
      return append_if_read<double>(out, parse_double(json_real_text(node, options.syntax)));
    case kDecimal:
      return type.physical() == Physical::kInt64 ? append_if_read<int64_t>(out, json_decimal(node, type))
                                                 : append_if_read<Int128>(out, json_decimal(node, type));
    case kTimestamp:
      return append_if_read<int64_t>(out, json_timestamp(node, options));
    case kString: {
      std::string scratch;
      out.append_string(json_as_string(node, scratch));
      return true;
    }
    default:
      return node.is(JsonKind::kString) && decode_json_text(node.text, type, options, out);
  }
}
}  // namespace skiff
