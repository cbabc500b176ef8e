#pragma once
#include "codecs/json/options.h"
#include "types/type.h"

namespace skiff {
/// A value's type as Spark infers it, with fields sorted by name. What is not known yet is the null type.
Type infer_json_type(const JsonNode& node, const JsonOptions& options);
/// The type for values of two inferred types; `otherwise` if no other will do.
Type merge_json_types(const Type& left, const Type& right, TypeId otherwise = TypeId::kString);
/// An inferred type with strings for what is unknown, and without empty structs. Empty if nothing is left.
std::optional<Type> settle_json_type(const Type& type, const JsonOptions& options);
}  // namespace skiff
