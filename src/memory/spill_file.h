#pragma once
#include <atomic>
#include <mutex>
#include <string>
#include <string_view>

#include "memory/buffer.h"

namespace skiff {
/// A private file without a name, made on first use, so that it vanishes however the process ends.
/// Safe to use from many threads. Throws SparkError.
class SpillFile {
 public:
  explicit SpillFile(std::string folder) : folder_(std::move(folder)) {}
  ~SpillFile();

  /// Returns where the bytes went.
  size_t append(std::string_view bytes);
  Buffer read(size_t offset, size_t size) const;

 private:
  [[noreturn]] void fail(std::string_view action) const;

  std::string folder_;
  std::mutex mutex_;
  std::atomic<int> descriptor_{-1};
  size_t size_ = 0;
};
}  // namespace skiff
