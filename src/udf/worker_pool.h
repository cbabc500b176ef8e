#pragma once
#include <list>

#include "plan/python.h"
#include "udf/artifact_folder.h"
#include "udf/python_parent.h"

namespace skiff {
/// One session's Python workers, which no other session uses. A copy starts without any.
class WorkerPool final : public PythonHost {
 public:
  /// The folder of artifacts is made in `temporary_folder`.
  WorkerPool(PythonParent& parent, std::string temporary_folder)
      : parent_(parent), artifacts_(std::move(temporary_folder)) {}
  WorkerPool(const WorkerPool& other) : parent_(other.parent_), artifacts_(other.artifacts_) {}

  void run(const PythonTask& task) override;
  ArtifactFolder& artifacts() { return artifacts_; }
  /// What tasks have added to accumulators since the last call, as pickles for the client.
  std::vector<std::string> take_accumulated();

 private:
  PythonWorker take_worker();

  PythonParent& parent_;
  ArtifactFolder artifacts_;
  std::mutex mutex_;
  std::vector<std::string> accumulated_;
  std::list<PythonWorker> idle_;
};
}  // namespace skiff
