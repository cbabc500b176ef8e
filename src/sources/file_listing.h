#pragma once
#include "formats/options.h"
#include "storage/storage.h"

namespace skiff {
struct ListedFile {
  FileStatus status;
  bool is_nested = false;  ///< In a folder below the one that was asked for.
};

struct FileListing {
  const Storage* storage = nullptr;
  std::vector<FileStatus> roots;  ///< What the paths and patterns name.
  std::vector<ListedFile> files;  ///< Every file at or below a root that is not hidden, by path within each.
};

/// Throws SparkError for a path that does not exist or a pattern that matches nothing.
FileListing list_files(const std::vector<std::string>& paths, const Options& options);

/// Whether Spark passes over a file or folder of this name, as it does over _SUCCESS and .crc files.
bool is_hidden_name(std::string_view name);
}  // namespace skiff
