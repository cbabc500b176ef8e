#pragma once
#include "codecs/avro/schema.h"
#include "vector/vector.h"

namespace skiff {
void put_avro_long(int64_t value, std::string& out);
void put_avro_bytes(std::string_view bytes, std::string& out);
/// Appends a row of a flat vector in `schema`. A record's fields are found by their names in `type`. Throws
/// SparkError if the value does not suit the schema.
void encode_avro(const Vector& flat, RowIndex row, const Type& type, const AvroSchema& schema,
                 std::string& out);
}  // namespace skiff
