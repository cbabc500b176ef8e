#pragma once
#include <list>

#include "plan/python.h"
#include "udf/python_parent.h"

namespace skiff {
/// One session's Python workers, which no other session uses. A copy starts without any.
class WorkerPool final : public PythonHost {
 public:
  explicit WorkerPool(PythonParent& parent) : parent_(parent) {}
  WorkerPool(const WorkerPool& other) : parent_(other.parent_) {}

  void run(const PythonTask& task) override;

 private:
  PythonWorker take_worker();

  PythonParent& parent_;
  std::mutex mutex_;
  std::list<PythonWorker> idle_;
};
}  // namespace skiff
