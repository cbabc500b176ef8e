#pragma once
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "memory/buffer.h"

namespace skiff {
class SpillFile;

/// Bytes on disk. Their file is gone once nothing in it is wanted.
struct SpilledBytes {
  std::shared_ptr<const SpillFile> file;
  size_t offset = 0;
  size_t size = 0;

  /// Throws SparkError.
  Buffer read() const;
};

/// Writes one query's spills to private files without names, which vanish however the process ends. Each is
/// written by one thread at a time, and only up to a size, so that the disk is freed as the query goes on.
class SpillFiles {
 public:
  explicit SpillFiles(std::string folder) : folder_(std::move(folder)) {}

  /// From any thread. Throws SparkError.
  SpilledBytes write(const Buffer& bytes);

 private:
  std::string folder_;
  std::mutex mutex_;
  std::vector<std::weak_ptr<SpillFile>> idle_;
  size_t written_ = 0;
};
}  // namespace skiff
