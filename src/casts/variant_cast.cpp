#include "casts/variant_cast.h"

#include <algorithm>

#include "casts/coercion.h"
#include "errors/spark_error.h"
#include "types/decimal.h"
#include "types/spatial.h"

namespace skiff {
namespace {
using enum TypeId;

/// Null if the value does not fit.
Value cast_variant_scalar(const Value& value, const Type& type, const Conversion& conversion) {
  const Type& from = value.type();
  if (from.id() == type.id() && !type.is(kDecimal)) return value;
  if (from.is(kLong) && type.is_integral())
    return fits_slot(value.integer(), type.physical()) ? Value::of_integer(type, value.integer()) : Value();
  if ((from.is(kLong) || from.is(kDecimal)) && type.is(kDouble))
    return Value::of_real(type, decimal_to_double(value.integer(), from.scale()));
  if ((from.is(kLong) || from.is(kDecimal)) && type.is(kTimestamp)) {
    const auto micros = shift_decimal(value.integer(), 6 - from.scale(), Rounding::kDown);
    return micros && fits_slot(*micros, Physical::kInt64) ? Value::of_integer(type, *micros) : Value();
  }
  if (!can_cast(from, type, CastMode::kAnsi)) return Value();
  return cast_value(value, type, CastMode::kTry,
                    {.time_zone = conversion.zone->name(), .now_micros = conversion.now_micros});
}

bool append_variant_items(const Variant& variant, const Type& type, const Conversion& conversion,
                          VectorBuilder& out) {
  if (variant.kind() != (type.is(kArray) ? VariantKind::kArray : VariantKind::kObject)) return false;
  const Schema& fields = type.fields();
  for (size_t i = 0, count = type.is(kStruct) ? fields.size() : variant.size(); i < count; ++i) {
    if (type.is(kArray)) {
      append_from_variant(variant.item(i), fields[0].type, conversion, out.child());
    } else if (type.is(kMap)) {
      out.child().child(0).append_string(variant.key(i));
      append_from_variant(variant.item(i), fields[1].type, conversion, out.child().child(1));
      out.child().close_row();
    } else if (const auto member = variant.find(fields[i].name)) {
      append_from_variant(*member, fields[i].type, conversion, out.child(i));
    } else {
      out.child(i).append_null();
    }
  }
  out.close_row();
  return true;
}

bool append_variant_as(const Variant& variant, const Type& type, const Conversion& conversion,
                       VectorBuilder& out) {
  if (type.is_nested()) return append_variant_items(variant, type, conversion, out);
  if (variant.kind() != VariantKind::kScalar) {
    if (!type.is(kString)) return false;
    out.append_string(variant.kind() == VariantKind::kUuid ? variant.scalar().bytes()
                                                           : variant.json(*conversion.zone));
    return true;
  }
  const Value value = cast_variant_scalar(variant.scalar(), type, conversion);
  if (!value.is_null()) out.append(value);
  return !value.is_null();
}
}  // namespace

bool suits_variant(const Type& type, bool objects) {
  if (type.is(kMap) && !type.fields()[0].type.is(kString)) return false;
  if (!type.is_nested()) return type.id() <= kTime || type.is(kVariant);
  return (objects || type.is(kArray)) && std::ranges::all_of(type.fields(), [&](const Field& field) {
           return suits_variant(field.type, objects);
         });
}

void append_to_variant(const Vector& flat, RowIndex row, const Type& type, VariantBuilder& out) {
  if (flat.is_null(row)) return out.append_null();
  if (type.is(kVariant)) return out.append(Variant(flat.data<StringView>()[row].view()));
  if (!type.is_nested()) return out.append_scalar(value_at(flat, row));
  const VariantBuilder::Open opened = out.open();
  const Schema& fields = type.fields();
  const ListRange range =
      type.is(kStruct) ? ListRange{0, static_cast<RowIndex>(fields.size())} : flat.data<ListRange>()[row];
  for (RowIndex i = range.offset; i < range.offset + range.size; ++i) {
    if (type.is(kArray)) {
      out.start_element();
      append_to_variant(*flat.children[0], i, fields[0].type, out);
    } else if (type.is(kMap)) {
      const Vector& entries = *flat.children[0];
      out.start_member(entries.children[0]->data<StringView>()[i].view());
      append_to_variant(*entries.children[1], i, fields[1].type, out);
    } else {
      out.start_member(fields[i].name);
      append_to_variant(*flat.children[i], row, fields[i].type, out);
    }
  }
  if (type.is(kArray)) return out.close_array(opened);
  if (!out.close_object(opened))
    throw SparkError(ErrorKind::kRuntime, "VARIANT_DUPLICATE_KEY",
                     "A variant's object cannot have a key twice.");
}

void append_from_variant(const Variant& variant, const Type& type, const Conversion& conversion,
                         VectorBuilder& out) {
  if (type.is(kVariant)) {
    VariantBuilder copy;
    copy.append(variant);
    return out.append_string(copy.finish());
  }
  if (variant.kind() == VariantKind::kNull) return out.append_null();
  if (append_variant_as(variant, type, conversion, out)) return;
  if (conversion.mode == CastMode::kTry) return out.append_null();
  const std::string json = variant.json(*conversion.zone);
  throw SparkError(ErrorKind::kRuntime, "INVALID_VARIANT_CAST",
                   str_cat("The variant `", json, "` is not a value of ", type.sql(),
                           ". `try_variant_get` gives NULL for such values."),
                   {{"value", json}, {"dataType", str_cat('"', type.sql(), '"')}});
}

CastKernel convert_packed(const Conversion& conversion) {
  if (is_spatial(conversion.to)) {
    const auto check = [id = conversion.to.id()](std::string_view slot) {
      if (id == kGeography) rewrite_wkb(wkb_of_slot(slot), id);
      return slot;
    };
    return {lift(check), true, false};
  }
  const auto kernel = [conversion](const KernelCall& call) -> VectorPtr {
    const Vector& values = *call.arguments[0];
    VectorBuilder out(call.type, call.rows);
    VariantBuilder builder;
    for (RowIndex row = 0; row < call.rows; ++row) {
      if (values.is_null(row)) {
        out.append_null();
      } else if (conversion.from.is(kVariant)) {
        append_from_variant(Variant(values.data<StringView>()[row].view()), call.type, conversion, out);
      } else {
        append_to_variant(values, row, conversion.from, builder);
        out.append_string(builder.finish());
      }
    }
    return out.finish();
  };
  return {kernel, true, true};
}
}  // namespace skiff
