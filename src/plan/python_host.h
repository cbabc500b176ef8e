#pragma once
#include <functional>

#include "plan/python.h"
#include "vector/vector.h"

namespace skiff {
/// One run of some PythonCalls over a stream of rows, whose columns are their arguments in turn.
struct PythonTask {
  Exprs calls;
  const SqlSettings& settings;
  int32_t partition = 0;
  Schema results{};
  /// How many workers the server may keep between tasks.
  size_t idle_workers = 1;
  /// Rows that travel together; none at the end. Unless the function iterates, all results of the earlier
  /// ones have been given by then.
  std::function<std::vector<Batch>()> next_input;
  std::function<void(Batch)> take_rows{};
  std::function<void(std::string_view)> take_text{};
  /// Called now and then while waiting; it throws to stop the task.
  std::function<void()> check = [] {};

  /// JSON, which python/skiff/worker/task.py reads.
  std::string description() const;
};

class PythonHost {
 public:
  virtual ~PythonHost() = default;
  /// Waits until the task has ended, so it is never called on a worker thread. Many may run at once.
  virtual void run(const PythonTask& task) = 0;
};
}  // namespace skiff
