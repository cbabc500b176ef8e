#include "memory/memory_manager.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "errors/spark_error.h"
#include "memory/allocation_watch.h"
#include "memory/resident.h"

namespace skiff {
namespace {
// Percentages of the limit.
constexpr int64_t kLeastBudget = 12;
constexpr int64_t kSpare = 50;   ///< Up to where cached pages may fill it.
constexpr int64_t kBudget = 72;  ///< For operators' state.
constexpr int64_t kCalm = 84;    ///< What relief aims for.
constexpr int64_t kTight = 90;   ///< Where it starts.
constexpr int64_t kFull = 96;    ///< Where allocations fail.

/// What the server holds with no query running.
constexpr int64_t kOwnBytes = int64_t{8} << 20;

/// A huge page is resident as a whole once any of it is touched, and can be returned only as a whole.
constexpr int64_t kLeastForHugePages = int64_t{400} << 20;

#ifdef SKIFF_MIMALLOC
constexpr bool kMeasures = true;
#else
constexpr bool kMeasures = false;  // A sanitizer's own memory is many times the program's.
#endif
}  // namespace

MemoryManager::MemoryManager(int64_t limit_bytes, std::string spill_folder)
    : limit_(limit_bytes), spill_folder_(std::move(spill_folder)) {
  if (limit_bytes < kLeastForHugePages) use_small_pages();
  if (kMeasures) watcher_ = std::thread([this] { watch(); });
}

MemoryManager::~MemoryManager() {
  {
    const std::scoped_lock lock(watch_mutex_);
    stopping_ = true;
  }
  wake_.notify_one();
  if (watcher_.joinable()) watcher_.join();
}

int64_t MemoryManager::budget() const {
  return std::max(std::min(percent(kBudget) - kOwnBytes - workers_, percent(kCalm) - uncharged_),
                  percent(kLeastBudget));
}

int64_t MemoryManager::room() const { return std::max<int64_t>(budget() - pinned_, 0); }

int64_t MemoryManager::spare() const { return percent(kSpare) - kOwnBytes - workers_ - used(); }

void MemoryManager::charge(int64_t bytes, Hold hold) {
  const int64_t before = held(hold).fetch_add(bytes);
  try {
    if (hold == Hold::kPinned && before + bytes > percent(kCalm)) {
      throw SparkError(
          ErrorKind::kSpark, "UNABLE_TO_ACQUIRE_MEMORY",
          str_cat("The query needs ", bytes, " more bytes for state that cannot be spilled, and ", before,
                  " of the server's ", limit_, " are taken. Raise --memory-limit."));
    }
    while (used() > budget() && spill_one()) {
    }
  } catch (...) {
    release(bytes, hold);
    throw;
  }
}

void MemoryManager::offer(std::weak_ptr<Spillable> block) {
  const AllocationWatch unwatched(nullptr);
  const std::scoped_lock lock(offered_mutex_);
  if (offered_.size() >= sweep_at_) {
    std::erase_if(offered_, [](const auto& offered) { return offered.expired(); });
    sweep_at_ = (offered_.size() * 2) + 64;
  }
  offered_.push_back(std::move(block));
}

bool MemoryManager::spill_one() {
  const AllocationWatch unwatched(nullptr);
  std::shared_ptr<Spillable> victim;
  {
    const std::scoped_lock lock(offered_mutex_);
    for (; !victim && !offered_.empty(); offered_.pop_front()) victim = offered_.front().lock();
  }
  if (!victim) return false;
  try {
    victim->spill();
  } catch (...) {
    offer(victim);
    throw;
  }
  return true;
}

void MemoryManager::admit(size_t volume, size_t coming) {
  const auto bytes = static_cast<int64_t>(std::min<size_t>(coming, INT64_MAX / 1024));
  // Twice, as work also fills the spare room of tables that were allocated long ago.
  bool fits = !kMeasures || (at_most_ += static_cast<int64_t>(volume) * 2) < percent(kTight);
  try {
    fits = fits || relieve(bytes);
  } catch (const SparkError&) {
    // The disk has failed. The caller may take a SparkError for a bad value, so the next charge reports it.
    fits = measure() + bytes < percent(kFull);
  }
  if (!fits) throw std::bad_alloc();
  untouched_ += bytes;
}

int64_t MemoryManager::measure() {
  const int64_t resident = resident_bytes(::getpid()) + workers_;
  at_most_ = resident + untouched_;
  uncharged_ = std::min(uncharged_.load(), std::max<int64_t>(resident - used(), 0));
  return resident;
}

bool MemoryManager::relieve(int64_t coming) {
  const AllocationWatch unwatched(nullptr);
  const std::scoped_lock lock(relief_mutex_);
  int64_t resident = measure();
  for (bool spilled = true; spilled && resident + untouched_ + coming > percent(kTight);) {
    pages_.clear();
    return_free_memory();
    resident = measure();
    uncharged_ = resident - used();
    const int64_t goal = spillable_ - (resident + untouched_ + coming - percent(kCalm));
    for (spilled = false; coming < limit_ && spillable_ > goal && spill_one();) spilled = true;
  }
  // What others were admitted may be resident by now, or soon freed.
  constexpr int kMostWaits = 20;
  for (int waits = 0;
       waits < kMostWaits && untouched_ > 0 && resident + untouched_ + coming >= percent(kFull); ++waits) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
    resident = measure();
  }
  at_most_ += coming;
  if (resident + coming < percent(kFull)) return true;
  // Forked workers share most of their pages, and only a true lack should fail a query.
  resident -= workers_;
  for (const pid_t worker : descendants()) resident += proportional_bytes(worker);
  return resident + coming < percent(kFull);
}

void MemoryManager::begin_query() {
  const std::scoped_lock lock(watch_mutex_);
  ++queries_;
  ran_query_ = true;
  if (asleep_) wake_.notify_one();
}

void MemoryManager::end_query() {
  const std::scoped_lock lock(watch_mutex_);
  --queries_;
}

void MemoryManager::watch() {
  constexpr int64_t kFastestGrowthPerMillisecond = int64_t{4} << 20;
  constexpr std::chrono::seconds kIdleBeforeDroppingPages(5);
  std::unique_lock lock(watch_mutex_);
  const auto is_wanted = [&] { return stopping_ || ran_query_; };
  while (!stopping_) {
    asleep_ = true;
    if (pages_.bytes() > 0 && !wake_.wait_for(lock, kIdleBeforeDroppingPages, is_wanted)) {
      lock.unlock();
      pages_.clear();
      return_free_memory();
      lock.lock();
    }
    wake_.wait(lock, is_wanted);
    asleep_ = false;
    for (int64_t idle_for = 0; !stopping_ && idle_for < 400;) {
      const int64_t pause =
          std::clamp<int64_t>((percent(kFull) - at_most_) / kFastestGrowthPerMillisecond, 5, 200);
      wake_.wait_for(lock, std::chrono::milliseconds(pause));
      idle_for = std::exchange(ran_query_, false) || queries_ > 0 ? 0 : idle_for + pause;
      lock.unlock();
      look_at_processes();
      lock.lock();
    }
    lock.unlock();
    return_free_memory();
    lock.lock();
  }
}

void MemoryManager::look_at_processes() {
  int64_t all = 0;
  std::pair<int64_t, pid_t> largest{};
  for (const pid_t worker : descendants()) {
    const int64_t bytes = resident_bytes(worker);
    all += bytes;
    largest = std::max(largest, {bytes, worker});
  }
  workers_ = all;
  try {
    // Python allocates without asking, so the only way to refuse a worker is to end it.
    if (!relieve(0) && largest.first > percent(kLeastBudget)) ::kill(largest.second, SIGKILL);
  } catch (const std::exception&) {
    at_most_ = limit_;  // The disk has failed, which the queries will find for themselves.
  }
}
}  // namespace skiff
