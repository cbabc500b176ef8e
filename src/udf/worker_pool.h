#pragma once
#include "plan/python_host.h"
#include "udf/artifact_folder.h"
#include "udf/python_parent.h"

namespace skiff {
class Interpreters;

/// One session's Python workers and subinterpreters, which no other session uses. A copy starts without any.
class WorkerPool final : public PythonHost {
 public:
  /// The folder of artifacts is made in `temporary_folder`.
  WorkerPool(PythonParent& parent, std::string temporary_folder);
  WorkerPool(const WorkerPool& other);
  ~WorkerPool() override;

  void run(const PythonTask& task) override;
  ArtifactFolder& artifacts() { return artifacts_; }
  /// What tasks have added to accumulators since the last call, as pickles for the client.
  std::vector<std::string> take_accumulated();

 private:
  PythonParent& parent_;
  ArtifactFolder artifacts_;
  std::unique_ptr<Interpreters> interpreters_;
  std::mutex mutex_;
  std::vector<std::string> accumulated_;
};
}  // namespace skiff
