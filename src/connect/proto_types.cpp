#include "connect/proto_types.h"

#include "sql/parser.h"
#include "types/collation.h"
#include "types/decimal.h"
#include "types/interval_text.h"
#include "types/json_string.h"
#include "types/spatial.h"
#include "types/type_json.h"

namespace skiff {
namespace {
using DataType = proto::DataType;
using ProtoLiteral = proto::Expression::Literal;

constexpr std::pair<DataType::KindCase, TypeId> kPlainTypes[] = {
    {DataType::kNull, TypeId::kNull},
    {DataType::kBinary, TypeId::kBinary},
    {DataType::kBoolean, TypeId::kBoolean},
    {DataType::kByte, TypeId::kByte},
    {DataType::kShort, TypeId::kShort},
    {DataType::kInteger, TypeId::kInt},
    {DataType::kLong, TypeId::kLong},
    {DataType::kFloat, TypeId::kFloat},
    {DataType::kDouble, TypeId::kDouble},

    {DataType::kChar, TypeId::kString},
    {DataType::kVarChar, TypeId::kString},
    {DataType::kVariant, TypeId::kVariant},
    {DataType::kDate, TypeId::kDate},
    {DataType::kTimestamp, TypeId::kTimestamp},
    {DataType::kTimestampNtz, TypeId::kTimestampNtz},
    {DataType::kCalendarInterval, TypeId::kCalendarInterval}};

Type decimal_type(int64_t precision, int64_t scale) {
  if (precision > Type::kMaxPrecision) {
    throw SparkError(ErrorKind::kArithmetic, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                     str_cat("A decimal has at most 38 digits, not ", precision, "."));
  }
  if (scale < 0 || scale > precision)
    throw invalid_plan("A decimal's scale lies between 0 and its precision.");
  return Type::decimal(static_cast<int>(precision), static_cast<int>(scale));
}

Type time_type(bool has_precision, int precision) {
  if (precision < 0 || precision > 6) throw invalid_plan("A time's precision lies between 0 and 6.");
  return has_precision ? Type::time(precision) : TypeId::kTime;
}

Type spatial_type(TypeId id, int srid) {
  return Type::spatial(id, srid == kAnySrid ? srid : checked_srid(id, srid));
}

std::string user_type_json(const DataType::UDT& udt) {
  const auto member = [](std::string_view key, const std::string& text) {
    return text.empty() ? "" : str_cat(",\"", key, "\":", json_string(text));
  };
  return str_cat(R"({"type":"udt")", member("class", udt.jvm_class()), member("pyClass", udt.python_class()),
                 member("serializedClass", udt.serialized_python_class()), '}');
}

void user_type_to_proto(const Type& type, DataType::UDT& out) {
  out.set_type("udt");
  if (const auto text = json_string_member(type.user_type(), "class")) out.set_jvm_class(*text);
  if (const auto text = json_string_member(type.user_type(), "pyClass")) out.set_python_class(*text);
  if (const auto text = json_string_member(type.user_type(), "serializedClass"))
    out.set_serialized_python_class(*text);
  type_to_proto(type.with_user_type({}), *out.mutable_sql_type());
}

/// The protocol counts fields from the first of their kind of interval.
template <class Message>
Type interval_type(const Message& message, IntervalField first, int last) {
  const int start = message.start_field();
  const int end = message.has_end_field() ? message.end_field() : message.has_start_field() ? start : last;
  if (start < 0 || start > end || end > last) throw invalid_plan("The interval's fields are out of order.");
  const auto field = [&](int index) { return static_cast<IntervalField>(static_cast<int>(first) + index); };
  return Type::interval(field(start), field(end));
}

template <class Message>
void set_interval_fields(const Type& type, IntervalField first, Message& out) {
  out.set_start_field(static_cast<int>(type.start_field()) - static_cast<int>(first));
  out.set_end_field(static_cast<int>(type.end_field()) - static_cast<int>(first));
}

/// The client states the same precision for every decimal, and Spark widens it to fit the digits.
Value decimal_value(const ProtoLiteral::Decimal& decimal) {
  const auto number = parse_decimal(decimal.value());
  if (!number) throw invalid_plan(str_cat(decimal.value(), " is not a decimal."));
  const int64_t scale = std::max<int64_t>({-number->exponent, decimal.scale(), 0});
  const int64_t whole_digits = std::ssize(number->digits) + number->exponent;
  const Type type =
      decimal_type(std::max<int64_t>({whole_digits + scale, scale, decimal.precision()}), scale);
  return Value::of_integer(type, number->at_scale(type.scale()).value_or(0));
}

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
Value array_value(const ProtoLiteral& literal, const SqlSettings& settings) {
  std::vector<Value> items;
  for (const ProtoLiteral& element : literal.array().elements())
    items.push_back(value_from_proto(element, settings));
  // Python's client states the element's type, others the array's.
  const Type type = literal.has_data_type()
                        ? type_from_proto(literal.data_type(), settings)
                        : Type::array(type_from_proto(literal.array().element_type(), settings));
  for (Value& item : items) {
    if (!type.is(TypeId::kArray) || !(item.is_null() || item.type().same_shape(type.element()))) {
      throw unsupported("an array literal whose elements differ in type");
    }
    if (item.is_null()) item = Value(type.element());
  }
  return Value::of_items(type, std::move(items));
}
}  // namespace

Type type_from_proto(const DataType& type, const SqlSettings& settings) {
  switch (type.kind_case()) {
    case DataType::kDecimal:
      return decimal_type(type.decimal().has_precision() ? type.decimal().precision() : 10,
                          type.decimal().scale());
    case DataType::kTime:
      return time_type(type.time().has_precision(), type.time().precision());
    case DataType::kYearMonthInterval:
      return interval_type(type.year_month_interval(), IntervalField::kYear, 1);
    case DataType::kDayTimeInterval:
      return interval_type(type.day_time_interval(), IntervalField::kDay, 3);
    case DataType::kArray:
      return Type::array(type_from_proto(type.array().element_type(), settings),
                         type.array().contains_null());
    case DataType::kMap:
      return Type::map(type_from_proto(type.map().key_type(), settings),
                       type_from_proto(type.map().value_type(), settings), type.map().value_contains_null());
    case DataType::kStruct: {
      Schema fields;
      for (const auto& field : type.struct_().fields()) {
        fields.push_back({field.name(), type_from_proto(field.data_type(), settings), field.nullable(),
                          field.metadata() == "{}" ? "" : field.metadata()});
      }
      return Type::structure(std::move(fields));
    }
    case DataType::kString:
      return Type::string(type.string().collation().empty()
                              ? kBinaryCollation
                              : unspelled(collation_named(type.string().collation())));
    case DataType::kGeometry:
      return spatial_type(TypeId::kGeometry, type.geometry().srid());
    case DataType::kGeography:
      return spatial_type(TypeId::kGeography, type.geography().srid());
    case DataType::kUdt:
      return type_from_proto(type.udt().sql_type(), settings).with_user_type(user_type_json(type.udt()));
    case DataType::kUnparsed:
      return parse_type(type.unparsed().data_type_string(), settings);
    default:
      break;
  }

  for (const auto& [kind, id] : kPlainTypes) {
    if (kind == type.kind_case()) return id;
  }
  throw unsupported(str_cat("the type ", case_name(type, type.kind_case())));
}

void type_to_proto(const Type& type, DataType& out) {
  if (!type.user_type().empty()) return user_type_to_proto(type, *out.mutable_udt());
  const Schema& fields = type.fields();
  switch (type.id()) {
    case TypeId::kVariant:
      out.mutable_variant();
      break;
    case TypeId::kGeometry:
      out.mutable_geometry()->set_srid(type.srid());
      break;
    case TypeId::kGeography:
      out.mutable_geography()->set_srid(type.srid());
      break;
    case TypeId::kNull:
      out.mutable_null();
      break;
    case TypeId::kBoolean:
      out.mutable_boolean();
      break;
    case TypeId::kByte:
      out.mutable_byte();
      break;
    case TypeId::kShort:
      out.mutable_short_();
      break;
    case TypeId::kInt:
      out.mutable_integer();
      break;
    case TypeId::kLong:
      out.mutable_long_();
      break;
    case TypeId::kFloat:
      out.mutable_float_();
      break;
    case TypeId::kDouble:
      out.mutable_double_();
      break;
    case TypeId::kString:
      // The JVM's client would show the default too, if it were named.
      out.mutable_string()->set_collation(
          type.collation() == kBinaryCollation ? "" : collation_name(type.collation()));
      break;
    case TypeId::kBinary:
      out.mutable_binary();
      break;
    case TypeId::kDate:
      out.mutable_date();
      break;
    case TypeId::kTimestamp:
      out.mutable_timestamp();
      break;
    case TypeId::kTimestampNtz:
      out.mutable_timestamp_ntz();
      break;
    case TypeId::kTime:
      out.mutable_time()->set_precision(type.precision());
      break;
    case TypeId::kCalendarInterval:
      out.mutable_calendar_interval();
      break;
    case TypeId::kYearMonthInterval:
      set_interval_fields(type, IntervalField::kYear, *out.mutable_year_month_interval());
      break;
    case TypeId::kDayTimeInterval:
      set_interval_fields(type, IntervalField::kDay, *out.mutable_day_time_interval());
      break;
    case TypeId::kDecimal:
      out.mutable_decimal()->set_precision(type.precision());
      out.mutable_decimal()->set_scale(type.scale());
      break;
    case TypeId::kArray:
      type_to_proto(fields[0].type, *out.mutable_array()->mutable_element_type());
      out.mutable_array()->set_contains_null(fields[0].nullable);
      break;
    case TypeId::kMap:
      type_to_proto(fields[0].type, *out.mutable_map()->mutable_key_type());
      type_to_proto(fields[1].type, *out.mutable_map()->mutable_value_type());
      out.mutable_map()->set_value_contains_null(fields[1].nullable);
      break;
    case TypeId::kStruct:
      out.mutable_struct_();
      for (const Field& field : fields) {
        DataType::StructField& added = *out.mutable_struct_()->add_fields();
        added.set_name(field.name);
        added.set_nullable(field.nullable);
        if (!field.metadata.empty()) added.set_metadata(field.metadata);
        type_to_proto(field.type, *added.mutable_data_type());
      }
      break;
  }
}

Schema schema_from_text(const std::string& text, const SqlSettings& settings) {
  const Type type =
      text.starts_with('{') || text.starts_with('"') ? type_from_json(text) : parse_type(text, settings);
  if (type.is(TypeId::kStruct)) return type.fields();
  return {{"value", type}};
}

Value value_from_proto(const ProtoLiteral& literal, const SqlSettings& settings) {
  switch (literal.literal_type_case()) {
    case ProtoLiteral::kNull:
      return Value(type_from_proto(literal.null(), settings));
    case ProtoLiteral::kBinary:
      return Value::of_bytes(TypeId::kBinary, literal.binary());
    case ProtoLiteral::kBoolean:
      return Value::of_boolean(literal.boolean());
    case ProtoLiteral::kByte:
      return Value::of_integer(TypeId::kByte, static_cast<int8_t>(literal.byte()));
    case ProtoLiteral::kShort:
      return Value::of_integer(TypeId::kShort, static_cast<int16_t>(literal.short_()));
    case ProtoLiteral::kInteger:
      return Value::of_int(literal.integer());
    case ProtoLiteral::kLong:
      return Value::of_long(literal.long_());
    case ProtoLiteral::kFloat:
      return Value::of_real(TypeId::kFloat, literal.float_());
    case ProtoLiteral::kDouble:
      return Value::of_real(TypeId::kDouble, literal.double_());
    case ProtoLiteral::kDecimal:
      return decimal_value(literal.decimal());
    case ProtoLiteral::kString:
      return Value::of_string(literal.string());
    case ProtoLiteral::kDate:
      return Value::of_integer(TypeId::kDate, literal.date());
    case ProtoLiteral::kTimestamp:
      return Value::of_integer(TypeId::kTimestamp, literal.timestamp());
    case ProtoLiteral::kTimestampNtz:
      return Value::of_integer(TypeId::kTimestampNtz, literal.timestamp_ntz());
    case ProtoLiteral::kYearMonthInterval:
      return Value::of_integer(TypeId::kYearMonthInterval, literal.year_month_interval());
    case ProtoLiteral::kDayTimeInterval:
      return Value::of_integer(TypeId::kDayTimeInterval, literal.day_time_interval());
    case ProtoLiteral::kTime:
      return Value::of_integer(time_type(literal.time().has_precision(), literal.time().precision()),
                               literal.time().nano());
    case ProtoLiteral::kCalendarInterval: {
      const auto& interval = literal.calendar_interval();
      return Value::of_integer(TypeId::kCalendarInterval,
                               pack_interval({interval.months(), interval.days(), interval.microseconds()}));
    }
    case ProtoLiteral::kArray:
      return array_value(literal, settings);
    default:
      throw unsupported(str_cat("a literal of the kind ", case_name(literal, literal.literal_type_case())));
  }
}
}  // namespace skiff
