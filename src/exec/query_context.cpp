#include "exec/query_context.h"

#include "errors/spark_error.h"
#include "memory/memory_manager.h"
#include "memory/spill_file.h"

namespace skiff {
QueryContext::QueryContext(Engine& engine, ExecutionOptions options)
    : engine_(engine),
      options_(options),
      queue_(std::make_shared<Scheduler::Queue>()),
      spill_file_(std::make_shared<SpillFile>(engine.memory().spill_folder())) {}

OperatorStats& QueryContext::stats(const Plan& plan) {
  const std::scoped_lock lock(stats_mutex_);
  OperatorStats& stats = stats_[&plan];
  if (!stats.pool) stats.pool = std::make_shared<MemoryPool>(engine_.memory());
  return stats;
}

const OperatorStats* QueryContext::find_stats(const Plan& plan) const {
  const std::scoped_lock lock(stats_mutex_);
  const auto found = stats_.find(&plan);
  return found == stats_.end() ? nullptr : &found->second;
}

void QueryContext::parallel_for(size_t count, OperatorStats& stats, FunctionRef<void(size_t)> work) {
  TaskGroup tasks;
  for (size_t index = 0; index < count; ++index) {
    tasks.add();
    post([&, index] {
      try {
        throw_if_cancelled();
        const OperatorTimer timer(stats);
        if (!tasks.stopped()) work(index);
      } catch (...) {
        tasks.fail(std::current_exception());
      }
      tasks.done();
    });
  }
  tasks.wait();
}

void QueryContext::throw_if_cancelled() const {
  if (cancelled_) throw SparkError(ErrorKind::kSpark, "OPERATION_CANCELED", "The query was cancelled.");
}

TaskGroup::~TaskGroup() {
  stop();
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return running_ == 0; });
}

void TaskGroup::add() {
  const std::scoped_lock lock(mutex_);
  ++running_;
}

void TaskGroup::done() {
  const std::scoped_lock lock(mutex_);
  if (--running_ == 0) idle_.notify_all();
}

void TaskGroup::fail(std::exception_ptr error) {
  const std::scoped_lock lock(mutex_);
  if (!error_) error_ = std::move(error);
  stop();
}

void TaskGroup::wait() {
  std::unique_lock lock(mutex_);
  idle_.wait(lock, [&] { return running_ == 0; });
  if (error_) std::rethrow_exception(error_);
}
}  // namespace skiff
