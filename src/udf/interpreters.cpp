#include "udf/interpreters.h"

#include <pthread.h>

#include <condition_variable>
#include <future>
#include <optional>
#include <thread>

#include "udf/embedded_calls.h"

namespace skiff {
namespace {
constexpr std::chrono::milliseconds kCheckInterval(20);

/// All that an interpreter's thread touches. A function that hangs in C may keep it long after its query.
struct Seat {
  const LibPython& python = LibPython::get();
  std::mutex mutex;
  std::condition_variable changed;
  std::packaged_task<void()> job;
  std::atomic<bool> stopped = false;
  /// Set while a job runs. The interpreter does not end while `mutex` is held.
  LibPython::Interpreter* running = nullptr;
  pthread_t thread{};
  std::optional<EmbeddedCalls> calls;
  std::vector<Batch> batches;
};

void delete_thread(const LibPython& python, LibPython::Thread* thread) {
  python.clear_thread(thread);
  python.delete_current_thread();
}

void serve(Seat& seat, std::promise<void> started) {
  const LibPython& python = seat.python;
  LibPython::Thread* in_main = python.new_thread(python.main_interpreter());
  python.enter(in_main);
  LibPython::Thread* own = nullptr;
  const LibPython::InterpreterConfig config;
  if (const LibPython::Status status = python.new_interpreter(&own, &config); status.type != 0) {
    delete_thread(python, in_main);
    return started.set_exception(
        std::make_exception_ptr(python_exception(str_cat("No subinterpreter started: ", status.message))));
  }
  python.leave();
  started.set_value();
  std::unique_lock lock(seat.mutex);
  seat.thread = pthread_self();
  while (seat.changed.wait(lock, [&] { return seat.stopped || seat.job.valid(); }), !seat.stopped) {
    std::packaged_task<void()> job = std::move(seat.job);
    seat.running = python.interpreter_of(own);
    lock.unlock();
    python.enter(own);
    job();
    python.leave();
    lock.lock();
    seat.running = nullptr;
  }
  lock.unlock();
  python.enter(own);
  python.raise_in_thread(seat.thread, nullptr);  // An interruption may have come too late.
  seat.calls.reset();
  python.end_interpreter(own);
  python.enter(in_main);
  delete_thread(python, in_main);
}

/// Raises KeyboardInterrupt in the job that runs, if any. That waits for the GIL.
void interrupt(Seat& seat) {
  const std::scoped_lock lock(seat.mutex);
  seat.changed.notify_one();
  if (!seat.running) return;
  LibPython::Thread* visitor = seat.python.new_thread(seat.running);
  seat.python.enter(visitor);
  seat.python.raise_in_thread(seat.thread, *seat.python.interrupt);
  delete_thread(seat.python, visitor);
}
}  // namespace

class Interpreters::Interpreter {
 public:
  Interpreter() {
    std::promise<void> started;
    std::future<void> outcome = started.get_future();
    std::thread([seat = seat_, started = std::move(started)]() mutable {
      serve(*seat, std::move(started));
    }).detach();
    outcome.get();
  }
  ~Interpreter() {
    seat_->stopped = true;
    std::thread([seat = seat_] { interrupt(*seat); }).detach();
  }

  Seat& seat() { return *seat_; }
  /// Has the interpreter's thread do `work`, which may outlive this call if `check` throws.
  void run(std::function<void(Seat&)> work, const std::function<void()>& check) {
    std::unique_lock lock(seat_->mutex);
    seat_->job = std::packaged_task<void()>([&seat = *seat_, work = std::move(work)] { work(seat); });
    std::future<void> outcome = seat_->job.get_future();
    lock.unlock();
    seat_->changed.notify_one();
    do check();
    while (outcome.wait_for(kCheckInterval) != std::future_status::ready);
    outcome.get();
  }

 private:
  std::shared_ptr<Seat> seat_ = std::make_shared<Seat>();
};

Interpreters::Interpreters() = default;
Interpreters::~Interpreters() = default;

// An interpreter whose task fails in any way is not used again.
bool Interpreters::run(const PythonTask& task, const std::string& artifacts) {
  if (!EmbeddedCalls::suit(task.calls)) return false;
  std::unique_ptr<Interpreter> interpreter;
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    interpreter = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!interpreter) interpreter = std::make_unique<Interpreter>();
  interpreter->run([calls = task.calls, description = task.description(),
                    artifacts](Seat& seat) { seat.calls.emplace(calls, description, artifacts); },
                   task.check);
  const bool loaded = interpreter->seat().calls->loaded();
  std::vector<Batch>& batches = interpreter->seat().batches;
  while (loaded && !(batches = task.next_input()).empty()) {
    interpreter->run(
        [](Seat& seat) {
          for (Batch& batch : seat.batches) batch = seat.calls->run(batch, seat.stopped);
        },
        task.check);
    for (Batch& batch : batches) task.take_rows(std::move(batch));
  }
  interpreter->run([](Seat& seat) { seat.calls.reset(); }, task.check);
  if (const std::scoped_lock lock(mutex_); idle_.size() < task.idle_workers)
    idle_.push_back(std::move(interpreter));
  return loaded;
}
}  // namespace skiff
