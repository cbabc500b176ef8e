#include "formats/parquet/written_schema.h"

#include <parquet/schema.h>

#include "errors/spark_error.h"
#include "formats/parquet/shredder.h"
#include "formats/parquet/spark_schema.h"
#include "types/decimal.h"
#include "types/spatial.h"
#include "vector/packed_structs.h"

namespace skiff::parquet {
namespace {
using ::parquet::LogicalType;
using ::parquet::Repetition;
using ::parquet::schema::GroupNode;
using ::parquet::schema::NodePtr;
using Stored = ::parquet::Type;

struct WrittenLeaf {
  Stored::type stored;
  std::shared_ptr<const LogicalType> logical = LogicalType::None();
  int width = -1;
};

WrittenLeaf decimal_leaf(const Type& type, WrittenForm form) {
  auto logical = LogicalType::Decimal(type.precision(), type.scale());
  if (type.precision() <= Type::kMaxNarrowPrecision && !form.is_legacy) {
    return {.stored = type.precision() <= 9 ? Stored::INT32 : Stored::INT64, .logical = std::move(logical)};
  }
  int width = 1;
  while (kPowersOfTen[type.precision()] >> ((8 * width) - 1) != 0) ++width;
  return {.stored = Stored::FIXED_LEN_BYTE_ARRAY, .logical = std::move(logical), .width = width};
}

WrittenLeaf written_leaf(const Type& type, const Field& column, WrittenForm form) {
  using Unit = LogicalType::TimeUnit;
  switch (type.id()) {
    case TypeId::kNull:
      return {.stored = Stored::BOOLEAN, .logical = LogicalType::Null()};
    case TypeId::kBoolean:
      return {.stored = Stored::BOOLEAN};
    case TypeId::kByte:
    case TypeId::kShort:
      return {.stored = Stored::INT32, .logical = LogicalType::Int(type.is(TypeId::kByte) ? 8 : 16, true)};
    case TypeId::kInt:
    case TypeId::kYearMonthInterval:
      return {.stored = Stored::INT32};
    case TypeId::kLong:
    case TypeId::kDayTimeInterval:
      return {.stored = Stored::INT64};
    case TypeId::kFloat:
      return {.stored = Stored::FLOAT};
    case TypeId::kDouble:
      return {.stored = Stored::DOUBLE};
    case TypeId::kDecimal:
      return decimal_leaf(type, form);
    case TypeId::kString:
      return {.stored = Stored::BYTE_ARRAY, .logical = LogicalType::String()};
    case TypeId::kBinary:
      return {.stored = Stored::BYTE_ARRAY};
    case TypeId::kDate:
      return {.stored = Stored::INT32, .logical = LogicalType::Date()};
    case TypeId::kTimestamp:
      if (form.timestamps == TimestampForm::kInt96) return {.stored = Stored::INT96};
      return {.stored = Stored::INT64,
              .logical = LogicalType::Timestamp(
                  true, form.timestamps == TimestampForm::kMillis ? Unit::MILLIS : Unit::MICROS)};
    case TypeId::kTimestampNtz:
      return {.stored = Stored::INT64, .logical = LogicalType::Timestamp(false, Unit::MICROS)};
    case TypeId::kTime:
      return {.stored = Stored::INT64, .logical = LogicalType::Time(false, Unit::MICROS)};
    case TypeId::kGeometry:
    case TypeId::kGeography:
      if (const std::string crs(crs_name(type.srid())); type.srid() != kAnySrid)
        return {
            .stored = Stored::BYTE_ARRAY,
            .logical = type.is(TypeId::kGeometry) ? LogicalType::Geometry(crs) : LogicalType::Geography(crs)};
      [[fallthrough]];
    default:
      throw SparkError(
          ErrorKind::kAnalysis, "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
          str_cat("Parquet cannot hold the column `", column.name, "` of type ", column.type.sql(), '.'));
  }
}

void check_has_fields(const std::vector<Field>& fields) {
  if (!fields.empty()) return;
  throw SparkError(ErrorKind::kAnalysis, "EMPTY_SCHEMA_NOT_SUPPORTED_FOR_DATASOURCE",
                   "Parquet cannot hold a table or a struct that has no columns.");
}

NodePtr written_node(const std::string& name, const Field& field, const Field& column, WrittenForm form,
                     Repetition::type required = Repetition::REQUIRED) {
  const int id = form.has_field_ids ? field_id_of(field) : -1;
  const Type& type = field.type;
  const Repetition::type repetition = is_optional(field) ? Repetition::OPTIONAL : required;
  if (type.is(TypeId::kVariant)) {
    std::vector<NodePtr> parts;
    const Type group = unpacked_type(type);
    for (const Field& part : group.fields()) parts.push_back(written_node(part.name, part, column, form));
    return GroupNode::Make(name, repetition, parts, LogicalType::Variant(), id);
  }
  if (!type.is_nested()) {
    const WrittenLeaf leaf = written_leaf(type, column, form);
    return ::parquet::schema::PrimitiveNode::Make(name, repetition, leaf.logical, leaf.stored, leaf.width,
                                                  id);
  }
  const auto child = [&](const std::string& child_name, size_t i) {
    return written_node(child_name, type.fields()[i], column, form);
  };
  if (type.is(TypeId::kArray)) {
    NodePtr list;
    if (!form.is_legacy) {
      list = GroupNode::Make("list", Repetition::REPEATED, {child("element", 0)});
    } else if (is_optional(type.fields()[0])) {
      list = GroupNode::Make("bag", Repetition::REPEATED, {child("array", 0)});
    } else {
      list = written_node("array", type.fields()[0], column, form, Repetition::REPEATED);
    }
    return GroupNode::Make(name, repetition, {list}, LogicalType::List(), id);
  }
  if (type.is(TypeId::kMap)) {
    const NodePtr entries =
        GroupNode::Make("key_value", Repetition::REPEATED, {child("key", 0), child("value", 1)});
    return GroupNode::Make(name, repetition, {entries}, LogicalType::Map(), id);
  }
  check_has_fields(type.fields());
  std::vector<NodePtr> fields;
  fields.reserve(type.fields().size());
  for (size_t i = 0; i < type.fields().size(); ++i) fields.push_back(child(type.fields()[i].name, i));
  return GroupNode::Make(name, repetition, fields, nullptr, id);
}
}  // namespace

std::shared_ptr<const ::parquet::SchemaDescriptor> make_written_schema(const Schema& schema,
                                                                       WrittenForm form) {
  check_has_fields(schema);
  std::vector<NodePtr> columns;
  columns.reserve(schema.size());
  for (const Field& column : schema) columns.push_back(written_node(column.name, column, column, form));
  auto descriptor = std::make_shared<::parquet::SchemaDescriptor>();
  descriptor->Init(GroupNode::Make("spark_schema", Repetition::REQUIRED, columns));
  return descriptor;
}
}  // namespace skiff::parquet
