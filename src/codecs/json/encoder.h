#pragma once
#include "codecs/json/options.h"
#include "vector/vector.h"

namespace skiff {
/// Refuses a type with a map whose keys have no text.
void check_json_encodable(const Type& type);
/// Appends a row of any vector as JSON, with the field names of `type`. Requires: `check_json_encodable`, and
/// that `options` can format timestamps of both kinds.
void encode_json(const Vector& vector, RowIndex row, const Type& type, const JsonOptions& options,
                 std::string& out);
}  // namespace skiff
