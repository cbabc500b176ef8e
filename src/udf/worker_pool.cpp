#include "udf/worker_pool.h"

namespace skiff {
PythonWorker WorkerPool::take_worker() {
  std::unique_lock lock(mutex_);
  idle_.remove_if([](const PythonWorker& worker) { return worker.channel.is_closed(); });
  if (idle_.empty()) {
    lock.unlock();
    return parent_.fork_worker();
  }
  PythonWorker worker = std::move(idle_.back());
  idle_.pop_back();
  return worker;
}

std::vector<std::string> WorkerPool::take_accumulated() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(accumulated_, {});
}

// python/skiff/worker/channel.py names the letters. A worker whose task fails in any way is not used again.
void WorkerPool::run(const PythonTask& task) {
  PythonWorker worker = take_worker();
  Channel& channel = worker.channel;
  bool started = false;
  try {
    channel.send('F', artifacts_.path(), task.check);
    channel.send('T', task.description, task.check);
    for (const std::string_view command : task.commands) channel.send('C', command, task.check);
    std::string next = task.next_input();
    std::string bytes;
    for (char letter = 0; (letter = channel.receive(bytes, task.check)) != 'D';) {
      started = true;
      if (letter == 'E') throw python_exception(bytes);
      if (letter == 'O') task.take_output(bytes);
      if (letter == 'A') {
        const std::scoped_lock lock(mutex_);
        accumulated_.push_back(bytes);
      }
      if (letter != 'N') continue;
      channel.send('I', next, task.check);
      next = task.next_input();  // While the worker computes.
    }
  } catch (const ChannelClosed&) {
    throw python_exception(started
                               ? "The Python worker ended without an answer: it crashed, or was killed."
                               : str_cat("No Python worker started. The server ran ", worker_python(),
                                         ", which needs the packages skiff-spark and pyspark; PYSPARK_PYTHON "
                                         "chooses another. The server's log may say more."));
  }
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(worker));
}
}  // namespace skiff
