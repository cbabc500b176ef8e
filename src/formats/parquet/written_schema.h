#pragma once
#include <memory>

#include "types/type.h"

namespace parquet {
class SchemaDescriptor;
}

namespace skiff::parquet {
enum class TimestampForm : uint8_t { kInt96, kMicros, kMillis };

/// The Parquet schema that Spark writes for these columns. Throws SparkError for a type that has none.
std::shared_ptr<const ::parquet::SchemaDescriptor> make_written_schema(const Schema& schema,
                                                                       TimestampForm timestamps);
}  // namespace skiff::parquet
