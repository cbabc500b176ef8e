#pragma once
#include <optional>
#include <span>

#include "types/type.h"

// Which casts Spark adds without being asked. An empty result means that the types do not go together.
namespace skiff {
/// A date or either kind of timestamp.
bool is_datetime(const Type& type);
bool is_ansi_interval(const Type& type);
/// Whether values can be compared and sorted: no map, calendar interval, variant or spatial value is in it.
bool is_orderable(const Type& type);
bool contains_type(const Type& type, TypeId id);

/// Whether an argument of type `from` may be given where a function wants `to`.
bool can_cast_implicitly(const Type& from, const Type& to, bool ansi);
/// The type that holds both, for CASE, UNION, IN and the like.
std::optional<Type> common_type(const Type& left, const Type& right, bool ansi);
std::optional<Type> common_type(std::span<const Type> types, bool ansi);
/// The same where a string and another type do not mix: VALUES, `greatest`.
std::optional<Type> common_type_without_strings(std::span<const Type> types, bool ansi);
/// The type in which two values are compared.
std::optional<Type> comparison_type(const Type& left, const Type& right, bool ansi);
/// Whether `wide` holds every value of the integral or decimal type `narrow`.
bool decimal_holds(const Type& wide, const Type& narrow);
}  // namespace skiff
