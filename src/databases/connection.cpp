#include "databases/connection.h"

#include "errors/spark_error.h"
#include "types/datetime_text.h"
#include "types/decimal.h"
#include "types/value_text.h"

namespace skiff::database {
std::optional<std::string> Connection::literal(const Value& value) {
  // Beyond these lie other calendars, and the values that stand for infinity.
  constexpr int64_t kFirstDay = days_from_civil({1600, 1, 1});
  constexpr int64_t kLastDay = days_from_civil({9999, 12, 28});
  const Type& type = value.type();
  if (value.is_null()) return std::nullopt;
  if (type.is(TypeId::kString))
    return value.bytes().contains('\0') || type.collation() != kBinaryCollation ? std::nullopt
                                                                                : quote_text(value.bytes());
  if (type.is(TypeId::kDecimal)) return format_decimal(value.integer(), type.scale());
  if (type.is_integral() || type.is(TypeId::kBoolean))
    return format_integer_slot(value.integer(), type, TimeZone::utc());
  const bool is_date = type.is(TypeId::kDate);
  if (!is_date && !type.is(TypeId::kTimestamp) && !type.is(TypeId::kTimestampNtz)) return std::nullopt;
  const int64_t day = is_date ? value.as_long() : day_of_micros(value.as_long());
  if (day < kFirstDay || day > kLastDay) return std::nullopt;
  return quote_text(format_integer_slot(value.integer(), type, TimeZone::utc()));
}

TableParts Connection::divide(const std::string& /*table*/, const std::string& /*query*/) {
  constexpr double kGuessedRows = 1e6;
  return {{}, kGuessedRows};
}

void Connection::rename(const std::string& staged, const std::string& table, const std::string& name,
                        bool replaces) {
  if (replaces) execute("DROP TABLE " + table);
  execute(str_cat("ALTER TABLE ", staged, " RENAME TO ", name));
}

Type decimal_from_database(int precision, int scale) {
  constexpr int kMost = Type::kMaxPrecision;
  if (precision == 0) return Type::decimal(kMost, 18);
  if (scale < 0) return bounded_decimal(precision - scale, 0);
  precision = std::max(precision, scale);
  return precision <= kMost ? Type::decimal(precision, scale)
                            : Type::decimal(kMost, std::max(scale - (precision - kMost), 0));
}

void throw_unwritable_type(const Field& field) {
  throw SparkError(
      ErrorKind::kIllegalArgument, "_LEGACY_ERROR_TEMP_2082",
      str_cat("The database has no type for the column `", field.name, "` of type ", field.type.sql(), '.'));
}
}  // namespace skiff::database
