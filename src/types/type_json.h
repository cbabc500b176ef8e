#pragma once
#include <string>
#include <string_view>

#include "types/type.h"

namespace skiff {
/// What Spark's JSON and `printSchema` call the type, without what is nested in it.
std::string json_type_name(const Type& type);
/// Spark's JSON form of a type, as in `DataType.json`.
std::string type_to_json(const Type& type);
/// The reverse.  Throws SparkError.
Type type_from_json(std::string_view text);
}  // namespace skiff
