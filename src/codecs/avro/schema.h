#pragma once
#include <string_view>

#include "types/type.h"

namespace skiff {
enum class AvroKind : uint8_t {
  kNull,
  kBoolean,
  kInt,
  kLong,
  kFloat,
  kDouble,
  kBytes,
  kString,
  kFixed,
  kEnum,
  kArray,
  kMap,
  kRecord,
  kUnion
};

/// An Avro type, with the type that Spark reads it as.
struct AvroSchema {
  AvroKind kind = AvroKind::kNull;
  Type type{};
  bool nullable = false;
  std::vector<AvroSchema> children{};  ///< A record's fields, a union's branches, or the items or values.
  std::vector<std::string> symbols{};
  size_t fixed_bytes = 0;
  int64_t unit =
      1;  ///< How many of the Spark type's units one of Avro's is, for a time in milliseconds or so.

  /// Whether this union is read as a struct with a field for each branch but null.
  bool has_members() const;
};

/// Reads a schema's JSON. Throws SparkError, also for a type that holds itself.
AvroSchema parse_avro_schema(std::string_view json);
/// The schema that Spark writes a type in.
AvroSchema avro_schema_for(const Type& type, bool nullable);
}  // namespace skiff
