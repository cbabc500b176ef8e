#pragma once
#include "plan/node.h"

namespace skiff {
/// `input` with hidden columns for `_metadata`, `input_file_name()` and its two siblings.
struct UnresolvedFileFacts {
  PlanPtr input;
  SKIFF_FIELDS(input)
};

/// `spark.read.options(...).table(...)`.
struct UnresolvedTableWithOptions {
  std::vector<std::string> parts;
  std::vector<std::string> keys{};
  std::vector<std::string> values{};
  SKIFF_FIELDS(parts, keys, values)
};
}  // namespace skiff
