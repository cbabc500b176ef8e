#pragma once
#include "formats/options.h"
#include "plan/table.h"
#include "types/sql_settings.h"

namespace skiff {
struct FileRead {
  std::string format;
  std::vector<std::string> paths;
  std::optional<Schema> schema{};
  SourceOptions options{};
};

/// Lists the files and infers the schema unless one is given.
TablePtr open_files(const FileRead& read, const SqlSettings& settings);

enum class SaveMode : uint8_t { kErrorIfExists, kAppend, kOverwrite, kIgnore };

struct FileWrite {
  std::string format;
  std::string path;
  Schema schema;
  SaveMode mode = SaveMode::kErrorIfExists;
  std::vector<std::string> partition_by{};
  SourceOptions options{};
};

/// Null if the mode says to write nothing.
std::unique_ptr<Writer> open_file_writer(const FileWrite& write, const SqlSettings& settings);
}  // namespace skiff
