#pragma once
#include <mutex>

#include "formats/file_format.h"
#include "formats/parquet/conversion.h"

namespace skiff::parquet {
/// How one wanted column, or a part of one, is made from a file's leaves.
struct ColumnPlan {
  Type type;
  const SchemaNode* node = nullptr;  ///< Null if the file lacks it: then every row is null.
  Conversion conversion{};           ///< A leaf's.
  /// One for each child vector. A struct none of whose fields the file has gets one more, which leads to
  /// some leaf whose levels tell where the struct is null.
  std::vector<ColumnPlan> children{};
  /// Set for a variant or a spatial value, which is made from what was read as `type`.
  std::optional<Type> packed{};

  /// Whether this is a leaf that is read for more than its levels.
  bool has_values() const { return node != nullptr && children.empty() && !type.is(TypeId::kNull); }
};

/// Finds `field` among the file's columns. Throws SparkError if it cannot be read as its type.
ColumnPlan plan_column(const SchemaNode& root, const Field& field, const ReadSettings& settings);

/// Plans the scans of all files that have one schema. Safe on many threads at once.
class SchemaPlanner {
 public:
  SchemaPlanner(std::shared_ptr<const FileSchema> schema, const ReadSettings& settings)
      : schema_(std::move(schema)), settings_(settings_for_file(*schema_, settings)) {}

  const std::shared_ptr<const FileSchema>& schema() const { return schema_; }
  const ReadSettings& settings() const { return settings_; }
  /// A plan for each column. It remembers the last, which the next file is likely to need.
  std::shared_ptr<const std::vector<ColumnPlan>> plan(std::span<const FileColumn> columns) const;

 private:
  std::shared_ptr<const FileSchema> schema_;
  ReadSettings settings_;
  mutable std::mutex mutex_;
  mutable Schema planned_;
  mutable std::shared_ptr<const std::vector<ColumnPlan>> plans_;
};
}  // namespace skiff::parquet
