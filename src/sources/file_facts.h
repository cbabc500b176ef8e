#pragma once
#include "storage/storage.h"
#include "vector/vector.h"

// The columns that say where a row was read from.
namespace skiff {
enum class FileFact : uint8_t { kMetadata, kName, kBlockStart, kBlockLength };

/// One for each FileFact: `_metadata`, then those named as the calls that read them, as `input_file_name()`.
Schema file_fact_columns(bool has_row_index);

/// The range of a file that Spark would give one task.
struct FileBlock {
  int64_t start = 0;
  int64_t length = 0;
};

/// `row_indexes` is flat, and given if `type` has a field for it.
VectorPtr file_fact(FileFact fact, const Type& type, const std::string& uri, const FileStatus& file,
                    FileBlock block, RowIndex rows, const VectorPtr& row_indexes);
}  // namespace skiff
