#include "exec/query_context.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "memory/spill_file.h"

namespace skiff {
namespace {
constexpr size_t kMebibyte = size_t{1} << 20;
constexpr size_t kLeastBytesPerThread = 32 * kMebibyte;

thread_local bool in_parallel_for = false;
}  // namespace

QueryContext::QueryContext(Engine& engine, ExecutionOptions options)
    : engine_(engine),
      options_(options),
      queue_(std::make_shared<Scheduler::Queue>()),
      spill_files_(std::make_shared<SpillFiles>(engine.memory().spill_folder())),
      until_failure_(options.failing_allocation) {
  const auto limit = static_cast<size_t>(engine.memory().limit());
  threads_ =
      std::clamp<size_t>(limit / kLeastBytesPerThread, 1, static_cast<size_t>(engine.scheduler().threads()));
  batch_bytes_ = std::clamp(limit / threads_ / 128, kMebibyte / 2, 8 * kMebibyte);
  engine.memory().begin_query();
}

QueryContext::~QueryContext() { engine_.memory().end_query(); }

size_t QueryContext::task_bytes() const { return std::max(room() / threads_ / 3, kMebibyte); }

AllocationWatch QueryContext::watch_allocations() {
  return AllocationWatch(&engine_.memory(), options_.failing_allocation > 0 ? &until_failure_ : nullptr);
}

OperatorStats& QueryContext::stats(const Plan& plan) {
  const std::scoped_lock lock(stats_mutex_);
  OperatorStats& stats = stats_[&plan];
  if (!stats.pool)
    stats.pool = std::make_shared<MemoryPool>(
        engine_.memory(), std::shared_ptr<std::atomic<int64_t>>(queue_, &queue_->pinned_bytes));
  return stats;
}

const OperatorStats* QueryContext::find_stats(const Plan& plan) const {
  const std::scoped_lock lock(stats_mutex_);
  const auto found = stats_.find(&plan);
  return found == stats_.end() ? nullptr : &found->second;
}

void QueryContext::parallel_for(size_t count, OperatorStats& stats, FunctionRef<void(size_t)> work) {
  if (in_parallel_for) {
    for (size_t index = 0; index < count; ++index) work(index);
    return;
  }
  std::atomic<size_t> next{0};
  Scheduler::Job job;
  TaskGroup tasks;
  job = [&] {
    const size_t index = next++;
    if (index >= count || tasks.stopped()) return tasks.done();
    in_parallel_for = true;
    try {
      throw_if_cancelled();
      const AllocationWatch watch = watch_allocations();
      const OperatorTimer timer(stats);
      work(index);
    } catch (...) {
      tasks.fail(std::current_exception());
    }
    in_parallel_for = false;
    if (next >= count) return tasks.done();
    post(job);
  };
  for (size_t task = 0; task < std::min(count, threads_); ++task) {
    tasks.add();
    post(job);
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
