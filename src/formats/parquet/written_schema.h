#pragma once
#include <memory>

#include "types/type.h"

namespace parquet {
class SchemaDescriptor;
}

namespace skiff::parquet {
enum class TimestampForm : uint8_t { kInt96, kMicros, kMillis };

struct WrittenForm {
  TimestampForm timestamps = TimestampForm::kInt96;
  bool is_legacy = false;  ///< Decimals and lists as Spark 1.4 and Hive lay them out.
  bool has_field_ids = true;
};

/// The Parquet schema that Spark writes for these columns. Throws SparkError for a type that has none.
std::shared_ptr<const ::parquet::SchemaDescriptor> make_written_schema(const Schema& schema,
                                                                       WrittenForm form);
}  // namespace skiff::parquet
