#include "types/type.h"

#include <algorithm>
#include <cctype>

#include "errors/spark_error.h"
#include "types/collation.h"
#include "types/spatial.h"

namespace skiff {
namespace {
constexpr std::string_view kTypeNames[] = {
    "void",   "boolean",  "tinyint",  "smallint", "int",     "bigint",    "float",
    "double", "decimal",  "string",   "binary",   "date",    "timestamp", "timestamp_ntz",
    "time",   "interval", "interval", "interval", "variant", "geometry",  "geography"};
constexpr std::string_view kIntervalFieldNames[] = {"year", "month", "day", "hour", "minute", "second"};
}  // namespace

struct Type::Details {
  std::vector<Field> fields;
  std::string user_type{};
};

Type::Type(TypeId id) : id_(id) {
  const auto set = [&](auto first, auto second) {
    first_ = static_cast<uint8_t>(first);
    second_ = static_cast<uint8_t>(second);
  };
  if (id == TypeId::kDecimal) set(10, 0);
  if (id == TypeId::kTime) set(6, 0);
  if (id == TypeId::kYearMonthInterval) set(IntervalField::kYear, IntervalField::kMonth);
  if (id == TypeId::kDayTimeInterval) set(IntervalField::kDay, IntervalField::kSecond);
}

Type Type::decimal(int precision, int scale) {
  if (precision > kMaxPrecision) {
    throw SparkError(ErrorKind::kArithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                     str_cat("A decimal holds at most 38 digits, not ", precision, '.'));
  }
  if (scale < 0) {
    throw SparkError(ErrorKind::kAnalysis, "NEGATIVE_SCALE_DISALLOWED",
                     str_cat("A decimal's scale cannot be ", scale, '.'));
  }
  if (scale > precision) {
    throw SparkError(
        ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1228",
        str_cat("A decimal's scale, ", scale, ", cannot exceed its precision, ", precision, '.'));
  }
  Type type(TypeId::kDecimal);
  type.first_ = static_cast<uint8_t>(precision);
  type.second_ = static_cast<uint8_t>(scale);
  return type;
}

Type Type::time(int precision) {
  Type type(TypeId::kTime);
  type.first_ = static_cast<uint8_t>(precision);
  return type;
}

Type Type::interval(IntervalField start, IntervalField end) {
  Type type(start <= IntervalField::kMonth ? TypeId::kYearMonthInterval : TypeId::kDayTimeInterval);
  type.first_ = static_cast<uint8_t>(start);
  type.second_ = static_cast<uint8_t>(end);
  return type;
}

Type Type::string(CollationId collation, LengthLimit limit, int length) {
  Type type(TypeId::kString);
  type.first_ = static_cast<uint8_t>(limit);
  type.second_ = collation;
  type.third_ = length;
  return type;
}

Type Type::spatial(TypeId id, int srid) {
  Type type(id);
  type.third_ = srid;
  return type;
}

Type Type::array(Type element, bool contains_null) {
  Type type = structure({{"element", std::move(element), contains_null}});
  type.id_ = TypeId::kArray;
  return type;
}

Type Type::map(Type key, Type value, bool value_contains_null) {
  Type type = structure({{"key", std::move(key), false}, {"value", std::move(value), value_contains_null}});
  type.id_ = TypeId::kMap;
  return type;
}

Type Type::structure(std::vector<Field> fields) {
  Type type(TypeId::kStruct);
  type.details_ = std::make_shared<const Details>(std::move(fields));
  return type;
}

Physical Type::physical() const {
  using enum Physical;
  static constexpr Physical kById[] = {kInt8,  kInt8,   kInt8,   kInt16,  kInt32,  kInt64, kFloat, kDouble,
                                       kInt64, kString, kString, kInt32,  kInt64,  kInt64, kInt64, kInt32,
                                       kInt64, kInt128, kString, kString, kString, kList,  kList,  kStruct};
  if (id_ == TypeId::kDecimal && first_ > kMaxNarrowPrecision) return kInt128;
  return kById[static_cast<size_t>(id_)];
}

const std::vector<Field>& Type::fields() const {
  static const std::vector<Field> kNone;
  return details_ ? details_->fields : kNone;
}

const std::string& Type::user_type() const {
  static const std::string kNone;
  return details_ ? details_->user_type : kNone;
}

Type Type::with_user_type(std::string json) const {
  Type type = *this;
  type.details_ = std::make_shared<const Details>(fields(), std::move(json));
  return type;
}

Type Type::element() const {
  if (id_ == TypeId::kArray) return fields()[0].type;
  SKIFF_CHECK(id_ == TypeId::kMap);
  Type entry = *this;
  entry.id_ = TypeId::kStruct;
  return entry;
}

bool Type::operator==(const Type& other) const {
  return id_ == other.id_ && first_ == other.first_ && second_ == other.second_ && third_ == other.third_ &&
         (details_ == other.details_ || (fields() == other.fields() && user_type() == other.user_type()));
}

bool Type::same_shape(const Type& other) const {
  return id_ == other.id_ && first_ == other.first_ && unspelled(second_) == unspelled(other.second_) &&
         third_ == other.third_ &&
         std::ranges::equal(fields(), other.fields(), [](const Field& left, const Field& right) {
           return left.type.same_shape(right.type);
         });
}

Type Type::as_nullable() const {
  if (!is_nested() || !user_type().empty()) return *this;
  std::vector<Field> relaxed = fields();
  for (Field& field : relaxed) {
    field.type = field.type.as_nullable();
    field.nullable = true;
  }
  if (id_ == TypeId::kMap) relaxed[0].nullable = false;
  Type type = structure(std::move(relaxed));
  type.id_ = id_;
  return type;
}

std::string Type::name() const {
  const auto type_name = [](const Field& field) { return field.type.name(); };
  switch (id_) {
    case TypeId::kDecimal:
      return str_cat("decimal(", precision(), ',', scale(), ')');
    case TypeId::kString:
      if (collation() != kBinaryCollation)
        return str_cat(with_collation(*this, kBinaryCollation).name(), " collate ",
                       collation_name(collation()));
      if (length_limit() == LengthLimit::kNone) return "string";
      return str_cat(length_limit() == LengthLimit::kChar ? "char(" : "varchar(", length(), ')');
    case TypeId::kGeometry:
    case TypeId::kGeography:
      return str_cat(kTypeNames[static_cast<size_t>(id_)], '(', srid() == kAnySrid ? "any" : str_cat(srid()),
                     ')');
    case TypeId::kTime:
      return str_cat("time(", precision(), ')');
    case TypeId::kYearMonthInterval:
    case TypeId::kDayTimeInterval:
      return str_cat("interval ", kIntervalFieldNames[first_],
                     first_ == second_ ? "" : str_cat(" to ", kIntervalFieldNames[second_]));
    case TypeId::kArray:
    case TypeId::kMap:
      return str_cat(id_ == TypeId::kMap ? "map<" : "array<", str_join(fields(), ",", type_name), '>');
    case TypeId::kStruct:
      return str_cat("struct<",
                     str_join(fields(), ",",
                              [&](const Field& field) { return str_cat(field.name, ':', type_name(field)); }),
                     '>');
    default:
      return std::string(kTypeNames[static_cast<size_t>(id_)]);
  }
}

std::string Type::sql() const {
  if (id_ == TypeId::kStruct) {
    const auto field_sql = [](const Field& field) {
      return str_cat(quote_if_needed(field.name), ": ", field.type.sql(), field.nullable ? "" : " NOT NULL");
    };
    return str_cat("STRUCT<", str_join(fields(), ", ", field_sql), '>');
  }
  if (is_nested()) {
    return str_cat(id_ == TypeId::kMap ? "MAP<" : "ARRAY<",
                   str_join(fields(), ", ", [](const Field& field) { return field.type.sql(); }), '>');
  }
  std::string text = name();
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

std::string quote_if_needed(const std::string& name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!name.empty() && std::isdigit(static_cast<unsigned char>(name[0])) == 0 &&
      std::ranges::all_of(name, plain))
    return name;
  std::string quoted = "`";
  for (const char letter : name) quoted.append(letter == '`' ? 2 : 1, letter);
  return quoted + '`';
}
}  // namespace skiff
