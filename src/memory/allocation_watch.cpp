#include "memory/allocation_watch.h"

#include <algorithm>
#include <utility>

#include "memory/memory_manager.h"

namespace skiff {
namespace {
constexpr size_t kBytesBetweenReports = size_t{512} << 10;

struct ThreadAllocations {
  size_t total = 0;
  size_t reported = 0;
  size_t cap = SIZE_MAX;
  AllocationWatch* watch = nullptr;
};
thread_local ThreadAllocations allocations;
}  // namespace

void note_allocation(size_t bytes) {
  ThreadAllocations& own = allocations;
  AllocationWatch* watch = own.watch;
  if (watch == nullptr || watch->manager_ == nullptr) return;
  if (watch->until_failure_ != nullptr && --*watch->until_failure_ == 0) throw std::bad_alloc();
  if (own.total + bytes > own.cap) throw AllocationCap::Exceeded();
  own.total += bytes;
  if (own.total - own.reported < kBytesBetweenReports) return;
  watch->manager_->settle(std::exchange(watch->admitted_, 0));
  watch->manager_->admit(own.total - std::exchange(own.reported, own.total), bytes);
  watch->admitted_ = bytes;
}

size_t allocation_share() {
  constexpr int64_t kMost = int64_t{128} << 20;
  const AllocationWatch* watch = allocations.watch;
  if (watch == nullptr || watch->manager_ == nullptr) return kMost;
  return static_cast<size_t>(std::min(watch->manager_->limit() / 32, kMost));
}

PageCache* page_cache() {
  const AllocationWatch* watch = allocations.watch;
  return watch == nullptr || watch->manager_ == nullptr ? nullptr : watch->manager_->page_cache();
}

AllocationWatch::AllocationWatch(MemoryManager* manager, std::atomic<int64_t>* until_failure)
    : manager_(manager), until_failure_(until_failure), outer_(std::exchange(allocations.watch, this)) {}

AllocationWatch::~AllocationWatch() {
  if (admitted_ > 0) manager_->settle(admitted_);
  allocations.watch = outer_;
}

AllocationCap::AllocationCap(size_t most) : start_(allocations.total) {
  allocations.cap = start_ + std::min(most, SIZE_MAX - start_);
}

AllocationCap::~AllocationCap() { allocations.cap = SIZE_MAX; }

size_t AllocationCap::allocated() const { return allocations.total - start_; }
}  // namespace skiff
