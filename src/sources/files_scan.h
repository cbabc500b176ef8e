#pragma once
#include "formats/file_format.h"
#include "formats/read_failure.h"
#include "sources/file_facts.h"
#include "sources/partition_folders.h"

namespace skiff {
/// The settings by which Spark packs files into partitions.
struct FilePacking {
  int64_t max_partition_bytes;
  int64_t open_cost_bytes;
  int64_t least_partitions;

  bool operator==(const FilePacking& other) const = default;
};

/// Where a scan's column comes from: the file's column at `index`, or the partition value at `index`.
struct ColumnOrigin {
  bool is_partition;
  size_t index;
  /// Or it is this fact, of this type. Then `index` is that of the row index, if the type holds one.
  std::optional<FileFact> fact{};
  Type fact_type{};
};

struct ScannedFile {
  std::shared_ptr<const DataFile> file;
  std::string uri;
  const std::vector<Value>* partition_values;
};

/// A scan of some files, ordered and packed into logical partitions as Spark packs them.
std::unique_ptr<TableScan> scan_files(std::vector<ScannedFile> files, std::vector<FileColumn> file_columns,
                                      std::vector<ColumnOrigin> origins, const FilePacking& packing,
                                      IgnoredFailures ignored);
}  // namespace skiff
