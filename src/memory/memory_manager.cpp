#include "memory/memory_manager.h"

#include "errors/spark_error.h"

namespace skiff {
void MemoryManager::charge(int64_t bytes) {
  while (used_.fetch_add(bytes) + bytes > limit_) {
    release(bytes);
    if (!spill_one()) {
      throw SparkError(
          ErrorKind::kSpark, "UNABLE_TO_ACQUIRE_MEMORY",
          str_cat("The query needs ", bytes, " more bytes, but ", used(), " of the ", limit_,
                  " that queries may use are taken by state that cannot be spilled. Raise --memory-limit."));
    }
  }
}

void MemoryManager::offer(std::weak_ptr<Spillable> block) {
  const std::scoped_lock lock(mutex_);
  if (offered_.size() >= sweep_at_) {
    offered_.remove_if([](const auto& offered) { return offered.expired(); });
    sweep_at_ = (offered_.size() * 2) + 64;
  }
  offered_.push_back(std::move(block));
}

bool MemoryManager::spill_one() {
  std::shared_ptr<Spillable> victim;
  {
    const std::scoped_lock lock(mutex_);
    for (; !victim && !offered_.empty(); offered_.pop_front()) victim = offered_.front().lock();
  }
  if (victim) victim->spill();
  return victim != nullptr;
}
}  // namespace skiff
