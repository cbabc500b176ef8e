#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "plan/node.h"
#include "vector/vector.h"

namespace skiff {
class MemoryManager;
class PythonHost;
class Scheduler;
struct SqlSettings;
class Table;
class Writer;
class QueryContext;

/// What all queries of a process share: the worker threads and the memory limit.
class Engine {
 public:
  Engine(int threads, int64_t memory_limit_bytes, std::string spill_folder);
  /// Requires: no query is running.
  ~Engine();

  Scheduler& scheduler() { return *scheduler_; }
  MemoryManager& memory() { return *memory_; }

 private:
  std::unique_ptr<MemoryManager> memory_;
  std::unique_ptr<Scheduler> scheduler_;
};

struct ExecutionOptions {
  RowIndex batch_rows = 4096;
  /// Every block goes to disk at once, and more than two batches count as too large for memory.
  bool force_spill = false;
  int64_t failing_allocation = 0;  ///< If not 0, the query's allocation of this number fails.
  PythonHost* python = nullptr;
  const SqlSettings* settings = nullptr;  ///< For Python.
};

/// One run of an optimized plan. `run` and `write` block the calling thread, the query's driver, which needs
/// a large stack. They throw SparkError, and leave no task running when they return or throw.
class Query {
 public:
  Query(Engine& engine, PlanPtr plan, ExecutionOptions options);
  ~Query();

  /// Hands the result to `consume` on this thread, in order, in batches that are not empty and may have any
  /// encoding. While `consume` blocks, the workers go on only as far as a bounded queue lets them.
  void run(const std::function<void(Batch)>& consume);
  /// Encodes the result in parallel and commits it.
  void write(Writer& writer);
  /// Keeps the result in blocks that may spill, as a table with the same order and partitions.
  std::shared_ptr<const Table> keep();
  /// From any thread, at any time. The run then throws OPERATION_CANCELED.
  void cancel();
  const PlanPtr& plan() const { return plan_; }
  const QueryContext& context() const { return *context_; }

 private:
  PlanPtr plan_;
  std::unique_ptr<QueryContext> context_;
};
}  // namespace skiff
