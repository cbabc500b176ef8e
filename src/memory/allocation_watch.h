#pragma once
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <new>

// Most memory is never reserved: batches in flight, pages being decoded, a kernel's scratch. So every Buffer,
// and every large `new`, is noted before it is allocated.
namespace skiff {
class MemoryManager;
class PageCache;

/// May spill blocks, and throws std::bad_alloc if the process would pass its limit.
void note_allocation(size_t bytes);

/// How much one step of this thread's work may allocate, by the manager that watches it.
size_t allocation_share();
/// That manager's, or null.
PageCache* page_cache();

/// While it lives, this thread's allocations are held to the manager's limit. With null they are not.
class AllocationWatch {
 public:
  /// If `until_failure` is set, each allocation counts it down, and the one that takes it to 0 fails.
  explicit AllocationWatch(MemoryManager* manager, std::atomic<int64_t>* until_failure = nullptr);
  AllocationWatch(const AllocationWatch&) = delete;
  ~AllocationWatch();

 private:
  friend void note_allocation(size_t bytes);
  friend size_t allocation_share();
  friend PageCache* page_cache();
  MemoryManager* manager_;
  std::atomic<int64_t>* until_failure_;
  AllocationWatch* outer_;
  size_t admitted_ = 0;
};

/// Counts what this thread allocates while it lives, freed or not. Under a watch, to pass `most` throws
/// `Exceeded`.
class AllocationCap {
 public:
  struct Exceeded : std::bad_alloc {};

  explicit AllocationCap(size_t most);
  AllocationCap(const AllocationCap&) = delete;
  ~AllocationCap();

  size_t allocated() const;

 private:
  size_t start_;
};
}  // namespace skiff
