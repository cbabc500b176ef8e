#pragma once
#include "codecs/json/options.h"
#include "types/type.h"

namespace skiff {
/// A value's type as Spark infers it, with fields sorted by name. What is not known yet is the null type.
Type infer_json_type(const JsonNode& node, const JsonOptions& options);
/// The type for values of two inferred types; `otherwise` if no other will do.
Type merge_json_types(const Type& left, const Type& right, TypeId otherwise = TypeId::kString);
/// Makes the struct that is inferred for rows so far hold one more record, whose `root` is null if it is
/// malformed. Such a record adds the corrupt-record column, is skipped or throws, as the mode says.
void widen_json_row(Type& row, const JsonNode* root, const JsonOptions& options);
/// An inferred type with strings for what is unknown, and without empty structs. Empty if nothing is left.
std::optional<Type> settle_json_type(const Type& type, const JsonOptions& options);
}  // namespace skiff
