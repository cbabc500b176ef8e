#pragma once
#include <sys/types.h>

#include "udf/channel.h"

namespace skiff {
/// The interpreter of the environment that Skiff is installed in, unless PYSPARK_PYTHON names another.
std::string worker_python();

/// Runs a module in that interpreter. Gives the process, and a socket that is its standard input.
std::pair<pid_t, Descriptor> start_python(const std::string& module);

/// A process that runs users' Python code. It is killed when this is destroyed, whatever it is doing.
struct PythonWorker {
  Channel channel;
  Descriptor lifeline;
};
}  // namespace skiff
