#include "memory/page_cache.h"

#include "memory/allocation_watch.h"
#include "memory/memory_manager.h"

namespace skiff {
namespace {
constexpr int64_t kEntryBytes = 512;
constexpr size_t kSeenBits = size_t{1} << 22;
/// A page gives way to another only after so long. Otherwise each pass over a table that is too large would
/// push out all that the next one could use.
constexpr std::chrono::seconds kShortestStay(60);
}  // namespace

std::shared_ptr<const void> PageCache::find(Key key) {
  if (bytes_ == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto found = places_.find(key);
  if (found == places_.end()) return nullptr;
  ++hits_;
  found->second->used_at = Clock::now();
  entries_.splice(entries_.end(), entries_, found->second);
  return found->second->page;
}

bool PageCache::was_seen(Key key) {
  if (seen_.empty() || seen_count_ > kSeenBits / 8) {
    seen_.assign(kSeenBits, false);
    seen_count_ = 0;
  }
  auto bit = seen_[Hash()(key) % kSeenBits];
  if (bit) return true;
  bit = true;
  ++seen_count_;
  return false;
}

bool PageCache::wants(Key key, size_t bytes) {
  const AllocationWatch unwatched(nullptr);  // Making room would clear this cache.
  const std::scoped_lock lock(mutex_);
  if (!was_seen(key)) return false;
  while (bytes_ + static_cast<int64_t>(bytes) > manager_.spare()) {
    if (entries_.empty() || Clock::now() < entries_.front().used_at + kShortestStay) return false;
    bytes_ -= entries_.front().bytes;
    places_.erase(entries_.front().key);
    entries_.pop_front();
  }
  return true;
}

void PageCache::add(Key key, std::shared_ptr<const void> page, size_t bytes) {
  const AllocationWatch unwatched(nullptr);
  std::list<Entry> added{{key, std::move(page), static_cast<int64_t>(bytes) + kEntryBytes, Clock::now()}};
  const std::scoped_lock lock(mutex_);
  if (!places_.try_emplace(key, added.begin()).second) return;
  bytes_ += added.front().bytes;
  entries_.splice(entries_.end(), added);
}

void PageCache::clear() {
  const std::scoped_lock lock(mutex_);
  places_ = decltype(places_)();
  entries_.clear();
  seen_ = std::vector<bool>();
  bytes_ = 0;
}
}  // namespace skiff
