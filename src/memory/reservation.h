#pragma once
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include "memory/memory_manager.h"

namespace skiff {
/// One operator's share of the memory. Blocks may outlive their query, so reservations share the pool.
struct MemoryPool {
  MemoryManager& manager;
  std::shared_ptr<std::atomic<int64_t>> pinned_by_query;
  std::atomic<int64_t> used{0};
  std::atomic<int64_t> peak{0};
  std::atomic<int64_t> spilled{0};
};
using MemoryPoolPtr = std::shared_ptr<MemoryPool>;

/// Bytes charged to a pool and handed back on destruction. One thread at a time.
class Reservation {
 public:
  explicit Reservation(MemoryPoolPtr pool, Hold hold = Hold::kPinned) : pool_(std::move(pool)), hold_(hold) {}
  Reservation(Reservation&& other) noexcept
      : pool_(std::move(other.pool_)), held_(std::exchange(other.held_, 0)), hold_(other.hold_) {}
  ~Reservation() { shrink_to(0); }

  /// Growing may spill blocks, and throws SparkError if that does not make room.
  void resize(size_t bytes);
  MemoryPool& pool() const { return *pool_; }

 private:
  void shrink_to(int64_t bytes) noexcept;
  /// Returns the pool's new total.
  int64_t record(int64_t more) noexcept;

  MemoryPoolPtr pool_;
  int64_t held_ = 0;
  Hold hold_;
};
}  // namespace skiff
