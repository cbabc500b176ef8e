#include "casts/cast.h"

#include <algorithm>

#include "casts/coercion.h"
#include "casts/conversion.h"
#include "casts/variant_cast.h"
#include "types/spatial.h"
#include "vector/builder.h"
#include "vector/dense_list.h"
#include "vector/packed_structs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using enum TypeId;

bool is_exact_number(const Type& type) { return type.is_integral() || type.is(kDecimal); }
bool is_number_like(const Type& type) { return type.is_numeric() || type.is(kBoolean); }

/// Whether no value is lost, so that `try_cast` gives no new null.
bool is_up_cast(const Type& from, const Type& to) {
  if (from == to || from.is(kNull) || (is_datetime(from) && is_datetime(to) && !to.is(kDate))) return true;
  if (to.is(kString)) return !from.is_nested();
  if (to.is(kDecimal)) return decimal_holds(to, from);
  if (from.is_numeric() && to.is_numeric()) return from.id() < to.id();
  return from.id() == to.id() &&
         std::ranges::equal(from.fields(), to.fields(), is_up_cast, &Field::type, &Field::type);
}

bool can_cast_nested(const Type& from, const Type& to, CastMode mode) {
  if (from.id() != to.id()) return false;
  if (mode == CastMode::kTry && from.is(kMap) && !is_up_cast(from.fields()[0].type, to.fields()[0].type))
    return false;
  return std::ranges::equal(from.fields(), to.fields(), [&](const Field& source, const Field& target) {
    const bool nullable =
        source.nullable || (mode == CastMode::kLegacy && cast_may_give_null(source.type, target.type));
    return can_cast(source.type, target.type, mode) && (target.nullable || !nullable);
  });
}

bool only_legacy_can_cast(const Type& from, const Type& to) {
  if (to.is(kBinary)) return from.is_integral();
  if (from.is(kDate)) return is_number_like(to);
  return (from.is(kTimestamp) && to.is(kBoolean)) || (from.is(kBoolean) && to.is(kTimestamp));
}

CastKernel convert(const Conversion& conversion);

CastKernel convert_part(Conversion conversion, const Type& from, const Type& to) {
  conversion.from = from;
  conversion.to = to;
  return convert(conversion);
}

CastKernel convert_list(const Conversion& conversion) {
  const Type element = conversion.to.element();
  CastKernel result = convert_part(conversion, conversion.from.element(), element);
  result.kernel = [inner = result.kernel, element](const KernelCall& call) {
    const DenseList list(call.arguments[0]);
    return list.with_elements(call.type, run_kernel(inner, {list.elements}, element));
  };
  return result;
}

CastKernel convert_struct(const Conversion& conversion) {
  std::vector<Kernel> kernels;
  bool can_raise = false;
  for (size_t i = 0; i < conversion.from.fields().size(); ++i) {
    CastKernel field =
        convert_part(conversion, conversion.from.fields()[i].type, conversion.to.fields()[i].type);
    can_raise = can_raise || field.can_raise;
    kernels.push_back(std::move(field.kernel));
  }
  const auto kernel = [kernels](const KernelCall& call) -> VectorPtr {
    const auto result = std::make_shared<Vector>(*call.arguments[0]);
    result->type = call.type;
    for (size_t i = 0; i < kernels.size(); ++i)
      result->children[i] =
          flatten_wide(run_kernel(kernels[i], {result->children[i]}, call.type.fields()[i].type));
    return result;
  };
  return {kernel, can_raise, false};
}

CastKernel convert(const Conversion& conversion) {
  const Type& from = conversion.from;
  const Type& to = conversion.to;
  if (from.is(kNull))
    return Conversion::total([](const KernelCall& call) { return constant_of(Value(call.type), call.rows); });
  if (!from.same_shape(to) && (is_packed_struct(from) || is_packed_struct(to)))
    return convert_packed(conversion);
  if (from.same_shape(to) || (from.physical() == Physical::kString && to.physical() == Physical::kString))
    return Conversion::total([](const KernelCall& call) { return with_type(call.arguments[0], call.type); });
  if (to.is(kString)) return convert_to_string(conversion);
  if (from.is(kString)) return convert_from_string(conversion);
  if (from.is_nested()) return from.is(kStruct) ? convert_struct(conversion) : convert_list(conversion);
  if (is_number_like(from) && (is_number_like(to) || to.is(kBinary))) return convert_number(conversion);
  return convert_temporal(conversion);
}
}  // namespace

bool can_cast(const Type& from, const Type& to, CastMode mode) {
  if (from == to || from.is(kNull)) return true;
  if (is_spatial(from) || is_spatial(to))
    return from.id() == to.id() ? to.srid() == kAnySrid
                                : is_spatial(from) && is_spatial(to) && from.srid() == to.srid();
  if (from.is(kVariant)) return !to.is(kNull) && suits_variant(to, true);
  if (to.is(kVariant)) return suits_variant(from, false);
  if (to.is(kString)) return true;
  if (from.is_nested() || to.is_nested()) return can_cast_nested(from, to, mode);
  if (from.is(kString)) return !to.is(kNull);
  if (from.id() == to.id() || (is_number_like(from) && is_number_like(to))) return true;
  if (is_datetime(from) && is_datetime(to)) return true;
  if (is_ansi_interval(from) || from.is(kTime)) return is_exact_number(to);
  if (is_ansi_interval(to)) return is_exact_number(from);
  if ((from.is_numeric() && to.is(kTimestamp)) || (from.is(kTimestamp) && to.is_numeric())) return true;
  return mode == CastMode::kLegacy && only_legacy_can_cast(from, to);
}

bool cast_may_give_null(const Type& from, const Type& to) {
  if (from.is(kVariant)) return from != to;
  if (from.is(kNull) || from == to || to.is(kString)) return false;
  if (from.is(kString)) return !to.is(kBinary);
  if (from.is(kTimestamp) && to.is(kDate)) return false;
  if (from.is(kDate) || to.is(kDate)) return !to.is(kTimestamp);
  if (to.is(kDecimal)) {
    const int whole = to.precision() - to.scale();
    if (from.is(kBoolean)) return whole < 1;
    return !decimal_holds(to, from) && !(from.is(kDecimal) && whole > from.precision() - from.scale());
  }
  if (to.is(kTimestamp)) return from.is_floating();
  if (from.is(kTimestamp) || from.is(kTime)) return to.is_integral() && !to.is(kLong);
  return to.is_integral() && (from.is_floating() || from.is(kDecimal));
}

CastKernel make_cast_kernel(const Type& from, const Type& to, CastMode mode, const SqlSettings& settings) {
  CastKernel result = convert({from, to, mode, &TimeZone::named(settings.time_zone), settings.now_micros});
  result.can_give_null = mode == CastMode::kTry ? !is_up_cast(from, to) : cast_may_give_null(from, to);
  return result;
}

Value cast_value(const Value& value, const Type& to, CastMode mode, const SqlSettings& settings) {
  if (value.type() == to) return value;
  const Kernel kernel = make_cast_kernel(value.type(), to, mode, settings).kernel;
  return value_at(*run_kernel(kernel, {vector_of(value.type(), {&value, 1})}, to), 0);
}
}  // namespace skiff
