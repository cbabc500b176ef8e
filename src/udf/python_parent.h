#pragma once
#include <memory>

namespace skiff {
struct PythonWorker;

/// The one Python process from which workers are forked, so that they start with their libraries loaded. It
/// starts at first use, runs no user's code, and ends with the server. Safe to use from many threads.
class PythonParent {
 public:
  PythonParent();
  ~PythonParent();

  /// One that `owner` has left here, or a new one.
  std::unique_ptr<PythonWorker> take_worker(const void* owner);
  /// Past the largest `most_idle` so far, the worker that has been idle longest ends, whoever owns it.
  void keep_worker(const void* owner, std::unique_ptr<PythonWorker> worker, size_t most_idle);
  void end_workers(const void* owner);

 private:
  struct State;
  std::unique_ptr<State> state_;
};
}  // namespace skiff
