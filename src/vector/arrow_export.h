#pragma once
#include <memory>
#include <span>
#include <string>

#include "vector/vector.h"

namespace arrow {
class RecordBatch;
class Schema;
}  // namespace arrow

namespace skiff {
struct ArrowOptions {
  std::string time_zone = "UTC";  ///< Stated in the type of each TIMESTAMP.
  bool large_strings = false;     ///< 64-bit offsets.
};

/// Writes batches of one schema in the Arrow types that Spark uses.
class ArrowEncoder {
 public:
  ArrowEncoder(Schema schema, const ArrowOptions& options);

  /// A whole IPC stream with one record batch, which holds the rows of all `batches`; there may be none.
  std::string encode(std::span<const Batch> batches) const;
  /// That record batch, which shares what memory it can with `batches`.
  std::shared_ptr<arrow::RecordBatch> record_batch(std::span<const Batch> batches) const;
  const std::shared_ptr<arrow::Schema>& arrow_schema() const { return arrow_schema_; }

 private:
  Schema schema_;
  std::shared_ptr<arrow::Schema> arrow_schema_;
};
}  // namespace skiff
