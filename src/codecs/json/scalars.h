#pragma once
#include "codecs/json/options.h"
#include "vector/builder.h"

namespace skiff {
/// Appends a value that is not null as a type that is not nested. False, with nothing appended, if Spark
/// would not read it as one.
bool decode_json_scalar(const JsonNode& node, const Type& type, const JsonOptions& options,
                        VectorBuilder& out);
}  // namespace skiff
