#pragma once
#include <span>

#include "sources/file_listing.h"
#include "types/value.h"

// Hive's layout, in which a folder named `column=value` gives that value to every file below it.
namespace skiff {
struct PartitionedFile {
  FileStatus status;
  size_t partition = 0;

  bool operator==(const PartitionedFile& other) const = default;
};

struct PartitionedFiles {
  Schema columns;
  std::vector<std::vector<Value>> partitions;  ///< A value for each column. Without columns there is one.
  std::vector<PartitionedFile> files;

  bool operator==(const PartitionedFiles& other) const = default;
};

/// Finds the partition columns as Spark does, and the files that belong to the table. A column's type is
/// that of its namesake in `given`, or else inferred from its values. Throws SparkError.
PartitionedFiles discover_partitions(const FileListing& listing, const Schema& given, const Options& options);

/// The name of the folder for one value of a column.
std::string partition_folder_name(std::string_view column, const Value& value, const SqlSettings& settings);
/// The values of the partition whose folders are `folders`, as in `a=1/b=2`: one for each column.
std::vector<Value> partition_folder_values(std::string_view folders, const Schema& columns,
                                           const SqlSettings& settings);
}  // namespace skiff
