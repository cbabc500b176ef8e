#pragma once
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

namespace skiff {
class MemoryManager;

/// One operator's share of the memory. Blocks may outlive their query for a moment while another thread
/// spills them, so reservations share the pool.
struct MemoryPool {
  explicit MemoryPool(MemoryManager& owner) : manager(owner) {}

  MemoryManager& manager;
  std::atomic<int64_t> used{0};
  std::atomic<int64_t> peak{0};
  std::atomic<int64_t> spilled{0};
};
using MemoryPoolPtr = std::shared_ptr<MemoryPool>;

/// Bytes charged to a pool and handed back on destruction. One thread at a time.
class Reservation {
 public:
  explicit Reservation(MemoryPoolPtr pool) : pool_(std::move(pool)) {}
  Reservation(Reservation&& other) noexcept
      : pool_(std::move(other.pool_)), held_(std::exchange(other.held_, 0)) {}
  ~Reservation() { shrink_to(0); }

  /// Growing may spill blocks, and throws SparkError if that does not make room.
  void resize(size_t bytes);
  MemoryPool& pool() const { return *pool_; }

 private:
  void shrink_to(int64_t bytes) noexcept;

  MemoryPoolPtr pool_;
  int64_t held_ = 0;
};
}  // namespace skiff
