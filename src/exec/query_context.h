#pragma once
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <unordered_map>

#include "errors/function_ref.h"
#include "exec/engine.h"
#include "memory/allocation_watch.h"
#include "memory/reservation.h"
#include "scheduler/scheduler.h"

namespace skiff {
class SpillFiles;

/// What the operators of one plan node have done.
struct OperatorStats {
  std::atomic<int64_t> rows{0};
  std::atomic<int64_t> nanos{0};
  MemoryPoolPtr pool;
  /// Of the pipelines that have started with this node as their source.
  std::atomic<int64_t> morsels{0};
  std::atomic<int64_t> morsels_opened{0};
  std::atomic<int64_t> morsels_done{0};
};

/// What the operators of one query share.
class QueryContext {
 public:
  QueryContext(Engine& engine, ExecutionOptions options);
  ~QueryContext();

  const ExecutionOptions& options() const { return options_; }
  /// Fewer than the workers, where the memory limit is too small for all.
  size_t threads() const { return threads_; }
  /// The bytes that could be pinned just now.
  size_t room() const { return static_cast<size_t>(engine_.memory().room()); }
  /// One task's part of that, for what it works on at a time.
  size_t task_bytes() const;
  /// About the most that one batch should take.
  size_t batch_bytes() const { return batch_bytes_; }
  const std::shared_ptr<SpillFiles>& spill_files() const { return spill_files_; }
  /// For any thread, while it works for the query and catches what that throws.
  AllocationWatch watch_allocations();
  /// On the driver thread only.
  OperatorStats& stats(const Plan& plan);
  /// From any thread. Null until the node has been planned.
  const OperatorStats* find_stats(const Plan& plan) const;

  void post(Scheduler::Job job) { engine_.scheduler().post(queue_, std::move(job)); }
  /// Runs `work(0)` to `work(count - 1)` on the workers and waits. Within such work, it runs them itself.
  void parallel_for(size_t count, OperatorStats& stats, FunctionRef<void(size_t)> work);

  void cancel() { cancelled_ = true; }
  void throw_if_cancelled() const;

 private:
  Engine& engine_;
  ExecutionOptions options_;
  std::shared_ptr<Scheduler::Queue> queue_;
  std::shared_ptr<SpillFiles> spill_files_;
  size_t threads_;
  size_t batch_bytes_;
  std::atomic<int64_t> until_failure_;
  mutable std::mutex stats_mutex_;
  std::unordered_map<const Plan*, OperatorStats> stats_;
  std::atomic<bool> cancelled_{false};
};

/// Lets the driver wait for tasks, and keeps the first one's error. Destruction waits too.
class TaskGroup {
 public:
  ~TaskGroup();

  void add();
  /// The task may touch nothing of the driver's afterwards.
  void done();
  /// Also asks the other tasks to stop.
  void fail(std::exception_ptr error);
  void stop() { stopped_ = true; }
  bool stopped() const { return stopped_; }
  /// Rethrows the error, if any.
  void wait();

 private:
  std::mutex mutex_;
  std::condition_variable idle_;
  size_t running_ = 0;
  std::exception_ptr error_;
  std::atomic<bool> stopped_{false};
};

/// Adds its lifetime to an operator's time.
class OperatorTimer {
 public:
  explicit OperatorTimer(OperatorStats& stats) : stats_(stats), start_(now_nanos()) {}
  ~OperatorTimer() { stats_.nanos.fetch_add(now_nanos() - start_, std::memory_order_relaxed); }

 private:
  OperatorStats& stats_;
  int64_t start_;
};
}  // namespace skiff
