#pragma once
#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace skiff {
/// One worker thread a core. Of the queries that have work, the one that has had the least time goes next;
/// but when many hold memory halfway through their work, the one that holds most, so that it lets go.
class Scheduler {
 public:
  /// A step of work. It never waits, does not throw, and posts its own continuation after a few milliseconds.
  using Job = std::function<void()>;

  /// One query's waiting jobs and the time that it has had. Only the scheduler touches those.
  struct Queue {
    std::deque<Job> jobs;
    int64_t used_nanos = 0;
    std::atomic<int64_t> pinned_bytes{0};
  };

  /// `crowd_bytes` is how much the waiting queries may hold, beside the one that holds most.
  Scheduler(int threads, int64_t crowd_bytes);
  /// Waits for the jobs that were posted.
  ~Scheduler();

  int threads() const { return static_cast<int>(workers_.size()); }
  void post(const std::shared_ptr<Queue>& queue, Job job);

 private:
  void work();
  std::vector<std::shared_ptr<Queue>>::iterator choose();

  int64_t crowd_bytes_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::vector<std::shared_ptr<Queue>> ready_;
  bool stopping_ = false;
  std::vector<pthread_t> workers_;
};

/// A steady clock.
int64_t now_nanos();
}  // namespace skiff
