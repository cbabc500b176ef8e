#pragma once
#include <atomic>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <string>

namespace skiff {
/// State that any thread may move to disk to make room.
class Spillable {
 public:
  virtual ~Spillable() = default;
  /// Writes it out and gives its memory back. Throws SparkError if the disk fails.
  virtual void spill() = 0;
};

/// Holds the operator state of all queries under one limit. Safe to use from many threads.
class MemoryManager {
 public:
  MemoryManager(int64_t limit_bytes, std::string spill_folder)
      : limit_(limit_bytes), spill_folder_(std::move(spill_folder)) {}

  /// Spills blocks, oldest first, until `bytes` more fit. If they can't, charges nothing and throws
  /// SparkError.
  void charge(int64_t bytes);
  void release(int64_t bytes) noexcept { used_ -= bytes; }
  /// Lets `block` be spilled for as long as it lives.
  void offer(std::weak_ptr<Spillable> block);

  int64_t limit() const { return limit_; }
  int64_t used() const { return used_; }
  const std::string& spill_folder() const { return spill_folder_; }

 private:
  bool spill_one();

  int64_t limit_;
  std::string spill_folder_;
  std::atomic<int64_t> used_{0};
  std::mutex mutex_;
  std::list<std::weak_ptr<Spillable>> offered_;
  size_t sweep_at_ = 0;
};
}  // namespace skiff
