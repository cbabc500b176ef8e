#include "types/value_text.h"

#include <cmath>

#include "errors/str_cat.h"
#include "types/binary_text.h"
#include "types/collation.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/real_text.h"
#include "types/variant.h"

namespace skiff {
namespace {
std::string quoted_string(std::string_view text) {
  std::string out = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') out += '\\';
    out += letter;
  }
  return out + '\'';
}

std::string real_literal(const Value& value) {
  const bool single = value.type().is(TypeId::kFloat);
  const std::string text = single ? format_real(static_cast<float>(value.real())) : format_real(value.real());
  if (!single && std::isfinite(value.real())) return text + 'D';
  return str_cat("CAST('", text, "' AS ", value.type().sql(), ')');
}

std::string nested_literal(const Value& value, const TimeZone& zone) {
  const Type& type = value.type();
  size_t index = 0;
  const std::string items = str_join(value.items(), ", ", [&](const Value& item) {
    if (type.is(TypeId::kArray)) return to_sql(item, zone);
    if (type.is(TypeId::kMap))
      return str_cat(to_sql(item.items()[0], zone), ", ", to_sql(item.items()[1], zone));
    return str_cat(quoted_string(type.fields()[index++].name), ", ", to_sql(item, zone));
  });
  if (type.is(TypeId::kStruct)) return str_cat("NAMED_STRUCT(", items, ')');
  return str_cat(type.is(TypeId::kMap) ? "MAP(" : "ARRAY(", items, ')');
}
}  // namespace

std::string to_sql(const Value& value, const TimeZone& zone) {
  const Type& type = value.type();
  if (value.is_null()) return type.is(TypeId::kNull) ? "NULL" : str_cat("CAST(NULL AS ", type.sql(), ')');
  if (type.is_nested()) return nested_literal(value, zone);
  if (type.is_floating()) return real_literal(value);
  if (is_collated(type))
    return str_cat(quoted_string(value.bytes()), " collate ", collation_name(type.collation()));
  if (type.is(TypeId::kVariant))
    return str_cat("PARSE_JSON(", quoted_string(Variant(value.bytes()).json(zone)), ')');
  if (type.is(TypeId::kString)) return quoted_string(value.bytes());
  if (type.physical() == Physical::kString) return str_cat("X'", to_hex(value.bytes()), '\'');
  std::string text = format_integer_slot(value.integer(), type, zone);
  switch (type.id()) {
    case TypeId::kByte:
      return text + 'Y';
    case TypeId::kShort:
      return text + 'S';
    case TypeId::kLong:
      return text + 'L';
    case TypeId::kDecimal:
      return text + "BD";
    case TypeId::kDate:
    case TypeId::kTimestamp:
    case TypeId::kTimestampNtz:
    case TypeId::kTime:
    case TypeId::kCalendarInterval:
      return str_cat(type.is(TypeId::kTime) ? "TIME" : type.sql(), " '", text, '\'');
    default:
      return text;
  }
}

std::string format_integer_slot(Int128 slot, const Type& type, const TimeZone& zone) {
  const auto value = static_cast<int64_t>(slot);
  switch (type.id()) {
    case TypeId::kBoolean:
      return value != 0 ? "true" : "false";
    case TypeId::kDecimal:
      return format_decimal(slot, type.scale());
    case TypeId::kDate:
      return format_date(static_cast<int32_t>(value));
    case TypeId::kTimestamp:
      return format_timestamp(zone.to_local(value));
    case TypeId::kTimestampNtz:
      return format_timestamp(value);
    case TypeId::kTime:
      return format_time(value);
    case TypeId::kYearMonthInterval:
    case TypeId::kDayTimeInterval:
      return format_ansi_interval(value, type);
    case TypeId::kCalendarInterval:
      return format_calendar_interval(unpack_interval(slot));
    default:
      return std::to_string(value);
  }
}

std::string to_hex(std::string_view bytes) {
  std::string text;
  append_hex(text, bytes);
  return text;
}
}  // namespace skiff
