#pragma once
#include "formats/file_format.h"

namespace skiff {
/// A small file as one split, which is opened only by the thread that reads it, and forgotten afterwards.
std::shared_ptr<const DataFile> deferred_file(FileStatus listed,
                                              std::function<std::shared_ptr<const DataFile>()> open);
}  // namespace skiff
