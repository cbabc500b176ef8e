#include "storage/storage.h"

#include <filesystem>

#include "errors/spark_error.h"
#include "storage/local_storage.h"
#include "storage/objects/object_storage.h"

namespace skiff {
Location locate(std::string_view path_or_uri, const KeyValues& settings, const KeyValues& options) {
  std::string_view path = path_or_uri;
  if (path.starts_with("file://localhost/")) {
    path.remove_prefix(std::string_view("file://localhost").size());
  } else if (path.starts_with("file://") && !path.starts_with("file:///")) {
    throw unsupported(str_cat("files on another host, such as ", path, ","));
  } else if (path.starts_with("file:")) {
    path.remove_prefix(std::string_view("file:").size());
  }
  if (path.empty() || path.contains('\0')) {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_EMPTY_LOCATION",
                     "A path may neither be empty nor hold a zero byte.");
  }
  if (is_remote(path_or_uri)) return {&ObjectStorage::with(settings, options), normal_uri(path)};
  std::string normal = std::filesystem::absolute(path).lexically_normal();
  while (normal.starts_with("//")) normal.erase(0, 1);
  if (normal.size() > 1 && normal.ends_with('/')) normal.pop_back();
  return {.storage = &local_storage(), .path = std::move(normal)};
}
}  // namespace skiff
