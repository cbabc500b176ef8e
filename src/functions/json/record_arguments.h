#pragma once
#include <algorithm>

#include "functions/scalar.h"
#include "types/type_json.h"

// The arguments of `from_json`, `schema_of_json` and their kin for other formats.
namespace skiff {
/// The analyzer has turned the second argument, which may be DDL, into its JSON form.
inline Type schema_argument(const CallSite& call) {
  return type_from_json(constant_argument(call, 1).bytes()).as_nullable();
}

/// The arguments' own types, but for a string first.
inline std::vector<Type> record_parameters(const CallSite& call) {
  if (!type_of(call, 0).is(TypeId::kString) && !type_of(call, 0).is(TypeId::kNull))
    throw_unexpected_type(call, 0, "STRING");
  std::vector<Type> parameters = types_of(call);
  parameters[0] = TypeId::kString;
  return parameters;
}

/// The constant record whose type is to be inferred.
inline const std::string& sample_argument(const CallSite& call) {
  const Value& text = constant_argument(call, 0);
  if (text.is_null()) throw_mismatch(call.name, "UNEXPECTED_NULL", "the record must not be null");
  if (!text.type().is(TypeId::kString)) throw_unexpected_type(call, 0, "STRING");
  return text.bytes();
}

inline bool has_only_string_keys(const Type& type) {
  if (type.is(TypeId::kMap) && !type.fields()[0].type.is(TypeId::kString)) return false;
  return std::ranges::all_of(type.fields(), has_only_string_keys, &Field::type);
}
}  // namespace skiff
