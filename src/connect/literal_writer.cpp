#include "connect/literal_writer.h"

#include "connect/proto_types.h"
#include "errors/spark_error.h"
#include "types/decimal.h"

// The Python client reads only the older fields for the types of nested values.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

namespace skiff {
void value_to_proto(const Value& value, proto::Expression::Literal& out) {
  using enum TypeId;
  const Type& type = value.type();
  if (value.is_null()) return type_to_proto(type, *out.mutable_null());
  const auto small = static_cast<int32_t>(value.as_long());
  switch (type.id()) {
    case kBoolean:
      return out.set_boolean(value.is_true());
    case kByte:
      return out.set_byte(small);
    case kShort:
      return out.set_short_(small);
    case kInt:
      return out.set_integer(small);
    case kLong:
      return out.set_long_(value.as_long());
    case kFloat:
      return out.set_float_(static_cast<float>(value.real()));
    case kDouble:
      return out.set_double_(value.real());
    case kString:
      return out.set_string(value.bytes());
    case kBinary:
      return out.set_binary(value.bytes());
    case kDate:
      return out.set_date(small);
    case kTimestamp:
      return out.set_timestamp(value.as_long());
    case kTimestampNtz:
      return out.set_timestamp_ntz(value.as_long());
    case kYearMonthInterval:
      return out.set_year_month_interval(small);
    case kDayTimeInterval:
      return out.set_day_time_interval(value.as_long());
    case kTime:
      out.mutable_time()->set_nano(value.as_long());
      return out.mutable_time()->set_precision(type.precision());
    case kDecimal:
      out.mutable_decimal()->set_value(format_decimal_scientific(value.integer(), type.scale()));
      out.mutable_decimal()->set_precision(type.precision());
      return out.mutable_decimal()->set_scale(type.scale());
    case kArray:
      type_to_proto(type.element(), *out.mutable_array()->mutable_element_type());
      for (const Value& item : value.items()) value_to_proto(item, *out.mutable_array()->add_elements());
      return;
    case kStruct:
      type_to_proto(type, *out.mutable_struct_()->mutable_struct_type());
      for (const Value& item : value.items()) value_to_proto(item, *out.mutable_struct_()->add_elements());
      return;
    case kMap:
      type_to_proto(type.fields()[0].type, *out.mutable_map()->mutable_key_type());
      type_to_proto(type.fields()[1].type, *out.mutable_map()->mutable_value_type());
      for (const Value& entry : value.items()) {
        value_to_proto(entry.items()[0], *out.mutable_map()->add_keys());
        value_to_proto(entry.items()[1], *out.mutable_map()->add_values());
      }
      return;
    default:
      throw unsupported(str_cat("a metric of type ", type.sql()));
  }
}
}  // namespace skiff
