#pragma once
#include <optional>
#include <string_view>

#include "types/value.h"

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
  std::optional<Value> default_value{};  ///< Of a record's field.

  /// Whether this union is read as a struct with a field for each branch but null.
  bool has_members() const;
};

/// Reads a schema's JSON. Throws SparkError, also for a type that holds itself.
AvroSchema parse_avro_schema(std::string_view json);
std::string_view avro_primitive_name(AvroKind kind);
/// Empty for a type that is written without a logical type.
std::string_view avro_logical_name(TypeId type);
/// The schema that Spark writes a type in.
AvroSchema avro_schema_for(const Type& type, bool nullable);
}  // namespace skiff
