#pragma once
#include "databases/connection.h"

// PostgreSQL's binary forms of values.
namespace skiff::database::postgres {
enum TypeNumber : uint16_t {
  kBool = 16,
  kBytea = 17,
  kName = 19,
  kInt8 = 20,
  kInt2 = 21,
  kInt4 = 23,
  kText = 25,
  kOid = 26,
  kJson = 114,
  kFloat4 = 700,
  kFloat8 = 701,
  kBpchar = 1042,
  kVarchar = 1043,
  kDate = 1082,
  kTime = 1083,
  kTimestamp = 1114,
  kTimestampTz = 1184,
  kInterval = 1186,
  kTimeTz = 1266,
  kBit = 1560,
  kNumeric = 1700,
  kUuid = 2950,
  kJsonb = 3802,
};

/// For cells of the type `sent`, or arrays of it. `type` is Spark's.
DecodeCells cell_decoder(TypeNumber sent, const Type& type);
/// Throws SparkError for a type that PostgreSQL lacks.
WrittenColumn cell_encoder(const Field& field);
}  // namespace skiff::database::postgres
