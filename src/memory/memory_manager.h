#pragma once
#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "memory/page_cache.h"

namespace skiff {
/// State that any thread may move to disk to make room.
class Spillable {
 public:
  virtual ~Spillable() = default;
  /// Writes it out and gives its memory back. Throws SparkError if the disk fails.
  virtual void spill() = 0;
};

/// Whether charged memory can be had back by spilling.
enum class Hold : uint8_t { kPinned, kSpillable };

/// Keeps the anonymous resident memory of this process and its descendants under one limit. Operators charge
/// their state to a budget below it, and what they don't charge is measured. Safe to use from many threads.
class MemoryManager {
 public:
  MemoryManager(int64_t limit_bytes, std::string spill_folder);
  ~MemoryManager();

  /// Spills blocks, oldest first, to stay in the budget. If that fails, or if too much is pinned, it charges
  /// nothing and throws SparkError.
  void charge(int64_t bytes, Hold hold);
  void release(int64_t bytes, Hold hold) noexcept { held(hold) -= bytes; }
  /// Lets `block` be spilled for as long as it lives.
  void offer(std::weak_ptr<Spillable> block);
  /// A thread has asked for `volume` since its last call, and `coming` of that is yet to be allocated. Makes
  /// room for it, or throws std::bad_alloc.
  void admit(size_t volume, size_t coming);
  /// The thread has gone on since that was admitted, and so has touched as much of it as it will.
  void settle(size_t coming) noexcept { untouched_ -= static_cast<int64_t>(coming); }

  /// Between these a thread watches the resident memory. Soon after the last query, it returns what is free,
  /// and some seconds later the cached pages too.
  void begin_query();
  void end_query();

  int64_t limit() const { return limit_; }
  int64_t used() const { return pinned_ + spillable_; }
  /// What could be pinned in the budget, if all blocks spilled.
  int64_t room() const;
  /// What the page cache may hold.
  int64_t spare() const;
  /// Null once `drop_page_cache` has been called, which must be before any query.
  PageCache* page_cache() { return caches_pages_ ? &pages_ : nullptr; }
  void drop_page_cache() { caches_pages_ = false; }
  const std::string& spill_folder() const { return spill_folder_; }

 private:
  std::atomic<int64_t>& held(Hold hold) { return hold == Hold::kPinned ? pinned_ : spillable_; }
  int64_t percent(int64_t share) const { return limit_ / 100 * share; }
  int64_t budget() const;
  bool spill_one();
  int64_t measure();
  /// Gets the resident memory well under the limit, as far as spilling can. False if `coming` would not fit.
  bool relieve(int64_t coming);
  void watch();
  void look_at_processes();

  int64_t limit_;
  std::string spill_folder_;
  std::atomic<int64_t> pinned_{0};
  std::atomic<int64_t> spillable_{0};
  std::atomic<int64_t> workers_{0};    ///< Resident in the descendants.
  std::atomic<int64_t> uncharged_{0};  ///< Resident beyond `used()`, as far as is known.
  std::atomic<int64_t> untouched_{0};  ///< Admitted, and perhaps not yet resident.
  std::atomic<int64_t> at_most_{0};    ///< Resident when last measured, and all that was allocated since.

  PageCache pages_{*this};
  bool caches_pages_ = true;

  std::mutex offered_mutex_;
  std::deque<std::weak_ptr<Spillable>> offered_;
  size_t sweep_at_ = 0;
  std::mutex relief_mutex_;

  std::mutex watch_mutex_;
  std::condition_variable wake_;
  int queries_ = 0;
  bool ran_query_ = false;  ///< Since the watcher last looked.
  bool asleep_ = false;
  bool stopping_ = false;
  std::thread watcher_;
};
}  // namespace skiff
