#include "scheduler/scheduler.h"

#include <algorithm>
#include <chrono>

#include "errors/spark_error.h"
#include "memory/resident.h"

namespace skiff {
int64_t now_nanos() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

Scheduler::Scheduler(int threads, int64_t crowd_bytes) : crowd_bytes_(crowd_bytes) {
  // Expressions are evaluated by recursion, and users build deep ones. Only touched pages cost memory.
  constexpr size_t kStackBytes = size_t{256} << 20;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  const auto start = [](void* self) -> void* {
    static_cast<Scheduler*>(self)->work();
    return nullptr;
  };
  for (pthread_t worker{};
       std::ssize(workers_) < threads && pthread_create(&worker, &attributes, start, this) == 0;) {
    workers_.push_back(worker);
  }
  pthread_attr_destroy(&attributes);
  SKIFF_CHECK(!workers_.empty());
}

Scheduler::~Scheduler() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  wake_.notify_all();
  for (const pthread_t worker : workers_) pthread_join(worker, nullptr);
}

void Scheduler::post(const std::shared_ptr<Queue>& queue, Job job) {
  {
    const std::scoped_lock lock(mutex_);
    if (queue->jobs.empty()) ready_.push_back(queue);
    queue->jobs.push_back(std::move(job));
  }
  wake_.notify_one();
}

std::vector<std::shared_ptr<Scheduler::Queue>>::iterator Scheduler::choose() {
  constexpr int64_t kShortQueryNanos = 20'000'000;
  const auto newest =
      std::ranges::min_element(ready_, {}, [](const auto& queue) { return queue->used_nanos; });
  if ((*newest)->used_nanos < kShortQueryNanos) return newest;
  const auto pinned = [](const auto& queue) { return queue->pinned_bytes.load(); };
  const auto largest = std::ranges::max_element(ready_, {}, pinned);
  int64_t others = -pinned(*largest);
  for (const auto& queue : ready_) others += pinned(queue);
  return others > crowd_bytes_ ? largest : newest;
}

void Scheduler::work() {
  constexpr std::chrono::milliseconds kIdleBeforeReturningMemory(700);
  std::unique_lock lock(mutex_);
  const auto is_wanted = [&] { return stopping_ || !ready_.empty(); };
  for (bool has_worked = false;; has_worked = true) {
    // Only its own thread can give back the pages that the allocator keeps for a worker.
    if (has_worked && !wake_.wait_for(lock, kIdleBeforeReturningMemory, is_wanted)) {
      lock.unlock();
      return_free_memory();
      lock.lock();
    }
    wake_.wait(lock, is_wanted);
    if (ready_.empty()) return;
    const auto neediest = choose();
    const std::shared_ptr<Queue> queue = *neediest;
    Job job = std::move(queue->jobs.front());
    queue->jobs.pop_front();
    if (queue->jobs.empty()) ready_.erase(neediest);

    lock.unlock();
    const int64_t start = now_nanos();
    job();
    job = nullptr;
    lock.lock();
    queue->used_nanos += now_nanos() - start;
  }
}
}  // namespace skiff
