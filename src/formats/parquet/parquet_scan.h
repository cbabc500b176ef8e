#pragma once
#include "formats/file_format.h"
#include "formats/parquet/column_plan.h"

namespace skiff::parquet {
/// A file with its footer read.
struct ParsedFile {
  const Storage* storage;
  FileStatus status;
  Footer footer;
  std::shared_ptr<const SchemaPlanner> planner;

  /// Opens the file again, and fails if it is no longer the version that the footer describes.
  std::unique_ptr<InputFile> reopen() const;
};

/// Both arguments outlive the scan.
std::unique_ptr<FileScan> make_scan(const ParsedFile& file, std::span<const FileColumn> columns);
}  // namespace skiff::parquet
