#include "casts/coercion.h"

#include <algorithm>

#include "casts/cast.h"
#include "errors/str_cat.h"
#include "types/collation.h"
#include "types/decimal.h"
#include "types/spatial.h"

namespace skiff {
namespace {
using enum TypeId;

enum class Strings : uint8_t { kKeepApart, kPromote };

bool is_atomic(const Type& type) {
  return !type.is_nested() && !type.is(kNull) && !type.is(kCalendarInterval) && !is_spatial(type);
}

Type wider_number(const Type& left, const Type& right, bool ansi) {
  if (left.is(kDecimal) || right.is(kDecimal)) {
    if (left.is_floating() || right.is_floating()) return kDouble;
    const Type first = decimal_type_for(left);
    const Type second = decimal_type_for(right);
    const int whole = std::max(first.precision() - first.scale(), second.precision() - second.scale());
    const int scale = std::min(std::max(first.scale(), second.scale()), Type::kMaxPrecision - whole);
    return Type::decimal(whole + scale, scale);
  }
  const TypeId wider = std::max(left.id(), right.id());
  return ansi && wider == kFloat ? kDouble : wider;  // A float would lose an integer's digits.
}

std::optional<Type> with_string(const Type& other, bool ansi) {
  if (!is_atomic(other)) return std::nullopt;
  if (!ansi) return other.is(kBinary) || other.is(kBoolean) ? std::nullopt : std::optional<Type>(kString);
  if (is_ansi_interval(other)) return std::nullopt;
  if (other.is_numeric()) return other.is_integral() ? kLong : kDouble;
  return other;
}

std::optional<Type> wider(const Type& left, const Type& right, bool ansi, Strings strings);

std::optional<Type> wider_nested(const Type& left, const Type& right, bool ansi, Strings strings) {
  if (left.fields().size() != right.fields().size()) return std::nullopt;
  Schema fields;
  for (size_t i = 0; i < left.fields().size(); ++i) {
    const Field& first = left.fields()[i];
    const Field& second = right.fields()[i];
    const auto type = wider(first.type, second.type, ansi, strings);
    if (!type || ascii_lower(first.name) != ascii_lower(second.name)) return std::nullopt;
    fields.push_back({first.name, *type,
                      first.nullable || second.nullable || cast_may_give_null(first.type, *type) ||
                          cast_may_give_null(second.type, *type)});
  }
  if (left.is(kArray)) return Type::array(fields[0].type, fields[0].nullable);
  if (left.is(kStruct)) return Type::structure(std::move(fields));
  if (fields[0].nullable) return std::nullopt;
  return Type::map(fields[0].type, fields[1].type, fields[1].nullable);
}

std::optional<Type> wider(const Type& left, const Type& right, bool ansi, Strings strings) {
  if (left == right || right.is(kNull)) return left;
  if (left.is(kNull)) return right;
  if (left.is_numeric() && right.is_numeric()) return wider_number(left, right, ansi);
  if (is_datetime(left) && is_datetime(right))
    return left.is(kTimestamp) || right.is(kTimestamp) ? kTimestamp : kTimestampNtz;
  if (left.id() == right.id()) {
    if (left.is_nested()) return wider_nested(left, right, ansi, strings);
    if (left.is(kString)) {
      if (unspelled(left.collation()) != unspelled(right.collation())) return std::nullopt;
      return Type::string(left.collation());
    }
    if (is_spatial(left))
      return Type::spatial(left.id(), left.srid() == right.srid() ? left.srid() : kAnySrid);
    if (!is_ansi_interval(left) && !left.is(kTime)) return left;
    if (left.is(kTime)) return Type::time(std::max(left.precision(), right.precision()));
    return Type::interval(std::min(left.start_field(), right.start_field()),
                          std::max(left.end_field(), right.end_field()));
  }
  if (strings == Strings::kKeepApart || !(left.is(kString) || right.is(kString))) return std::nullopt;
  const auto type = with_string(left.is(kString) ? right : left, ansi);
  return type == kString ? Type::string((left.is(kString) ? left : right).collation()) : type;
}

std::optional<Type> widest(std::span<const Type> types, bool ansi, Strings strings) {
  // The legacy rule is not associative: a date and an int meet only if a string has come first.
  const bool start_as_string = !ansi && std::ranges::contains(types, Type(kString));
  std::optional<Type> result = Type(start_as_string ? kString : kNull);
  for (const Type& type : types) {
    if (result) result = wider(*result, type, ansi, strings);
  }
  return result;
}
}  // namespace

bool is_datetime(const Type& type) { return type.is(kDate) || type.is(kTimestamp) || type.is(kTimestampNtz); }
bool is_ansi_interval(const Type& type) { return type.is(kYearMonthInterval) || type.is(kDayTimeInterval); }
bool is_orderable(const Type& type) {
  if (type.is(kMap) || type.is(kCalendarInterval) || type.is(kVariant) || is_spatial(type)) return false;
  return std::ranges::all_of(type.fields(), is_orderable, &Field::type);
}

bool contains_type(const Type& type, TypeId id) {
  return type.is(id) || std::ranges::any_of(
                            type.fields(), [&](const Field& field) { return contains_type(field.type, id); });
}

bool can_cast_implicitly(const Type& from, const Type& to, bool ansi) {
  if (from.is(kNull) || from.same_shape(to)) return true;
  if (from.is_nested()) {
    return from.id() == to.id() &&
           std::ranges::equal(from.fields(), to.fields(), [&](const Field& a, const Field& b) {
             return can_cast_implicitly(a.type, b.type, ansi);
           });
  }
  if (from.id() == to.id() || (from.is_numeric() && to.is_numeric()) ||
      (is_datetime(from) && is_datetime(to)))
    return true;
  if (to.is(kString)) return is_atomic(from);
  if (!from.is(kString)) return false;
  return ansi ? is_atomic(to) : to.is_numeric() || is_datetime(to) || to.is(kBinary) || to.is(kTime);
}

std::optional<Type> common_type(const Type& left, const Type& right, bool ansi) {
  return wider(left, right, ansi, Strings::kPromote);
}

std::optional<Type> common_type(std::span<const Type> types, bool ansi) {
  return widest(types, ansi, Strings::kPromote);
}

std::optional<Type> common_type_without_strings(std::span<const Type> types, bool ansi) {
  return widest(types, ansi, Strings::kKeepApart);
}

std::optional<Type> comparison_type(const Type& left, const Type& right, bool ansi) {
  if (left.same_shape(right)) return left;
  if (left.is(kString) != right.is(kString)) {
    const Type& other = left.is(kString) ? right : left;
    if (other.is(kNull)) return left.is(kString) ? left : right;
    if (ansi) return with_string(other, ansi);
    if (is_atomic(other) && !is_ansi_interval(other)) return other.is(kDecimal) ? kDouble : other;
  }
  return wider(left, right, ansi, Strings::kKeepApart);
}

bool decimal_holds(const Type& wide, const Type& narrow) {
  if (!narrow.is_integral() && !narrow.is(kDecimal)) return false;
  const Type digits = decimal_type_for(narrow);
  return wide.precision() - wide.scale() >= digits.precision() - digits.scale() &&
         wide.scale() >= digits.scale();
}
}  // namespace skiff
