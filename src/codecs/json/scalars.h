#pragma once
#include "codecs/json/options.h"
#include "vector/builder.h"

namespace skiff {
/// False, with nothing appended, if the text is not Base64.
bool append_base64_bytes(std::string_view text, VectorBuilder& out);
/// Appends a value that is not null as a type that is not nested. False, with nothing appended, if Spark
/// would not read it as one.
bool decode_json_scalar(const JsonNode& node, const Type& type, const JsonOptions& options,
                        VectorBuilder& out);
}  // namespace skiff
