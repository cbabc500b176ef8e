#pragma once
#include "codecs/avro/schema.h"
#include "vector/builder.h"

namespace skiff {
/// Appends the value at the front of `bytes`, which move past it, as `schema.type`. False, with nothing
/// appended, if it is malformed.
bool decode_avro(std::string_view& bytes, const AvroSchema& schema, VectorBuilder& out);
}  // namespace skiff
