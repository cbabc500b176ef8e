#pragma once
#include <atomic>
#include <chrono>
#include <cstdint>
#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace skiff {
class MemoryManager;

/// Decompressed parts of files, in memory that no query needs. Safe to use from many threads.
class PageCache {
 public:
  struct Key {
    uint64_t file_version;
    uint64_t offset;
    bool operator==(const Key& other) const = default;
  };

  explicit PageCache(const MemoryManager& manager) : manager_(manager) {}

  /// Null if it is not there.
  std::shared_ptr<const void> find(Key key);
  /// Whether to `add` a page that has just been read. Only one that was read before is wanted, so a job that
  /// reads its input once pays nothing.
  bool wants(Key key, size_t bytes);
  void add(Key key, std::shared_ptr<const void> page, size_t bytes);
  void clear();
  int64_t bytes() const { return bytes_; }
  int64_t hits() const { return hits_; }

 private:
  using Clock = std::chrono::steady_clock;
  struct Hash {
    size_t operator()(Key key) const {
      return key.file_version + ((key.offset * 0x9e3779b97f4a7c15ULL) >> 32);
    }
  };
  struct Entry {
    Key key;
    std::shared_ptr<const void> page;
    int64_t bytes;
    Clock::time_point used_at;
  };

  bool was_seen(Key key);

  const MemoryManager& manager_;
  std::mutex mutex_;
  std::list<Entry> entries_;  ///< The one used longest ago first.
  std::unordered_map<Key, std::list<Entry>::iterator, Hash> places_;
  std::vector<bool> seen_;  ///< By hash.
  size_t seen_count_ = 0;
  std::atomic<int64_t> bytes_{0};
  std::atomic<int64_t> hits_{0};
};
}  // namespace skiff
