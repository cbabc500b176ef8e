#include "formats/orc/orc_types.h"

#include "errors/spark_error.h"

namespace skiff::orc {
namespace {
/// Names the Spark type that is stored in an integer.
const std::string kSparkTypeKey = "spark.sql.catalyst.type";
constexpr int kMaxDepth = 250;

Type noted_type(const ::orc::Type& stored, const Type& plain) {
  if (!stored.hasAttributeKey(kSparkTypeKey)) return plain;
  std::vector<Type> candidates{TypeId::kTimestampNtz};
  for (int precision = 0; precision <= 6; ++precision) candidates.push_back(Type::time(precision));
  for (int start = 0; start <= static_cast<int>(IntervalField::kSecond); ++start) {
    const IntervalField last = start <= 1 ? IntervalField::kMonth : IntervalField::kSecond;
    for (int end = start; end <= static_cast<int>(last); ++end)
      candidates.push_back(
          Type::interval(static_cast<IntervalField>(start), static_cast<IntervalField>(end)));
  }
  const auto found = std::ranges::find(candidates, stored.getAttributeValue(kSparkTypeKey), &Type::name);
  return found != candidates.end() && found->physical() == plain.physical() ? *found : plain;
}

Type type_at_depth(const ::orc::Type& stored, int depth) {
  if (depth > kMaxDepth) throw std::runtime_error(str_cat("its schema nests over ", kMaxDepth, " deep"));
  const auto child = [&](uint64_t i) { return type_at_depth(*stored.getSubtype(i), depth + 1); };
  switch (stored.getKind()) {
    case ::orc::BOOLEAN:
      return TypeId::kBoolean;
    case ::orc::BYTE:
      return TypeId::kByte;
    case ::orc::SHORT:
      return TypeId::kShort;
    case ::orc::INT:
      return noted_type(stored, TypeId::kInt);
    case ::orc::LONG:
      return noted_type(stored, TypeId::kLong);
    case ::orc::FLOAT:
      return TypeId::kFloat;
    case ::orc::DOUBLE:
      return TypeId::kDouble;
    case ::orc::STRING:
    case ::orc::VARCHAR:
    case ::orc::CHAR:
      return TypeId::kString;
    case ::orc::BINARY:
      return TypeId::kBinary;
    case ::orc::TIMESTAMP:
      return TypeId::kTimestamp;
    case ::orc::DATE:
      return TypeId::kDate;
    case ::orc::DECIMAL:
      // Hive 0.11 stated no precision.
      if (stored.getPrecision() == 0) return Type::decimal(Type::kMaxPrecision, kUnstatedScale);
      if (stored.getPrecision() > Type::kMaxPrecision || stored.getScale() > stored.getPrecision()) break;
      return Type::decimal(static_cast<int>(stored.getPrecision()), static_cast<int>(stored.getScale()));
    case ::orc::LIST:
      return Type::array(child(0));
    case ::orc::MAP:
      return Type::map(child(0), child(1));
    case ::orc::STRUCT: {
      Schema fields;
      for (uint64_t i = 0; i < stored.getSubtypeCount(); ++i)
        fields.push_back({stored.getFieldName(i), child(i)});
      return Type::structure(std::move(fields));
    }
    default:
      break;
  }
  throw SparkError(ErrorKind::kAnalysis, "PARSE_SYNTAX_ERROR",
                   str_cat("Spark has no type for ORC's ", stored.toString(), '.'));
}

std::unique_ptr<::orc::Type> to_stored(const Type& type, const Field& column) {
  const auto noted = [&](::orc::TypeKind kind) {
    std::unique_ptr<::orc::Type> stored = ::orc::createPrimitiveType(kind);
    stored->setAttribute(kSparkTypeKey, type.name());
    return stored;
  };
  const auto child = [&](size_t i) { return to_stored(type.fields()[i].type, column); };
  switch (type.id()) {
    case TypeId::kBoolean:
      return ::orc::createPrimitiveType(::orc::BOOLEAN);
    case TypeId::kByte:
      return ::orc::createPrimitiveType(::orc::BYTE);
    case TypeId::kShort:
      return ::orc::createPrimitiveType(::orc::SHORT);
    case TypeId::kInt:
      return ::orc::createPrimitiveType(::orc::INT);
    case TypeId::kLong:
      return ::orc::createPrimitiveType(::orc::LONG);
    case TypeId::kFloat:
      return ::orc::createPrimitiveType(::orc::FLOAT);
    case TypeId::kDouble:
      return ::orc::createPrimitiveType(::orc::DOUBLE);
    case TypeId::kString:
      return ::orc::createPrimitiveType(::orc::STRING);
    case TypeId::kBinary:
      return ::orc::createPrimitiveType(::orc::BINARY);
    case TypeId::kDate:
      return ::orc::createPrimitiveType(::orc::DATE);
    case TypeId::kTimestamp:
      return ::orc::createPrimitiveType(::orc::TIMESTAMP);
    case TypeId::kDecimal:
      return ::orc::createDecimalType(type.precision(), type.scale());
    case TypeId::kYearMonthInterval:
      return noted(::orc::INT);
    case TypeId::kDayTimeInterval:
    case TypeId::kTime:
    case TypeId::kTimestampNtz:
      return noted(::orc::LONG);
    case TypeId::kArray:
      return ::orc::createListType(child(0));
    case TypeId::kMap:
      return ::orc::createMapType(child(0), child(1));
    case TypeId::kStruct:
      return stored_type(type.fields());
    default:
      throw SparkError(
          ErrorKind::kAnalysis, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
          str_cat("ORC cannot hold the column `", column.name, "` of type ", column.type.sql(), '.'));
  }
}
}  // namespace

Type spark_type(const ::orc::Type& stored) { return type_at_depth(stored, 0); }

std::unique_ptr<::orc::Type> stored_type(const Schema& schema) {
  if (schema.empty()) {
    throw SparkError(ErrorKind::kAnalysis, "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                     "ORC cannot hold a table or a struct that has no columns.");
  }
  std::unique_ptr<::orc::Type> stored = ::orc::createStructType();
  for (const Field& field : schema) stored->addStructField(field.name, to_stored(field.type, field));
  return stored;
}
}  // namespace skiff::orc
