#pragma once
#include <atomic>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <unordered_map>

#include "errors/function_ref.h"
#include "exec/engine.h"
#include "memory/reservation.h"
#include "scheduler/scheduler.h"

namespace skiff {
class SpillFile;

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

  const ExecutionOptions& options() const { return options_; }
  size_t threads() const { return static_cast<size_t>(engine_.scheduler().threads()); }
  const std::shared_ptr<SpillFile>& spill_file() const { return spill_file_; }
  /// On the driver thread only.
  OperatorStats& stats(const Plan& plan);
  /// From any thread. Null until the node has been planned.
  const OperatorStats* find_stats(const Plan& plan) const;

  void post(Scheduler::Job job) { engine_.scheduler().post(queue_, std::move(job)); }
  /// Runs `work(0)` to `work(count - 1)` on the workers and waits. On the driver thread only.
  void parallel_for(size_t count, OperatorStats& stats, FunctionRef<void(size_t)> work);

  void cancel() { cancelled_ = true; }
  void throw_if_cancelled() const;

 private:
  Engine& engine_;
  ExecutionOptions options_;
  std::shared_ptr<Scheduler::Queue> queue_;
  std::shared_ptr<SpillFile> spill_file_;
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
