#pragma once
#include <sys/types.h>

#include <mutex>

#include "udf/channel.h"

namespace skiff {
/// The interpreter of the environment that Skiff is installed in, unless PYSPARK_PYTHON names another.
std::string worker_python();

/// A process that runs users' Python code. It is killed when this is destroyed, whatever it is doing.
struct PythonWorker {
  Channel channel;
  Descriptor lifeline;
};

/// The one Python process from which workers are forked, so that they start with their libraries loaded. It
/// starts at first use, runs no user's code, and ends with the server. Safe to use from many threads.
class PythonParent {
 public:
  ~PythonParent();
  PythonWorker fork_worker();

 private:
  void start();
  void stop();

  std::mutex mutex_;
  Descriptor requests_;
  pid_t process_ = 0;
};
}  // namespace skiff
