#pragma once
#include "codecs/avro/schema.h"

namespace skiff {
/// The JSON of a schema from `avro_schema_for`, with the names that Spark gives its records. Throws
/// SparkError for a name that Avro does not allow.
std::string avro_schema_json(const AvroSchema& schema, const std::string& name, const std::string& space);
}  // namespace skiff
