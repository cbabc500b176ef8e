#pragma once
#include <mutex>

#include "plan/python_host.h"

namespace skiff {
/// One session's subinterpreters, each with its own thread and GIL. Safe to use from many threads.
class Interpreters {
 public:
  Interpreters();
  ~Interpreters();

  /// False, before any input is taken, if the task needs a worker process.
  bool run(const PythonTask& task, const std::string& artifacts);

 private:
  class Interpreter;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Interpreter>> idle_;
};
}  // namespace skiff
