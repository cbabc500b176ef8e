#include "udf/worker_pool.h"

#include <arrow/buffer.h>
#include <arrow/io/memory.h>
#include <arrow/ipc/writer.h>
#include <arrow/record_batch.h>

#include "udf/interpreters.h"
#include "udf/python_process.h"
#include "vector/arrow_export.h"
#include "vector/arrow_import.h"
#include "vector/arrow_status.h"

namespace skiff {
namespace {
ArrowEncoder encoder_for(const PythonTask& task) {
  Schema schema;
  for (const ExprPtr& call : task.calls) {
    for (const ExprPtr& argument : call->as<PythonCall>()->arguments)
      schema.push_back({str_cat('_', schema.size()), argument->type});
  }
  return {schema,
          {task.settings.time_zone, task.settings.flag("spark.sql.execution.arrow.useLargeVarTypes")}};
}

void send_input(Channel& channel, const PythonTask& task, const ArrowEncoder& encoder) {
  const std::vector<Batch> batches = task.next_input();
  if (batches.empty()) return channel.send('I', "", task.check);
  const auto rows = encoder.record_batch(batches);
  auto options = arrow::ipc::IpcWriteOptions::Defaults();
  options.use_threads = false;
  options.memory_pool = arrow::system_memory_pool();
  const auto write_to = [&](arrow::io::OutputStream& sink) {
    check_arrow(
        check_arrow(arrow::ipc::MakeStreamWriter(&sink, rows->schema(), options))->WriteRecordBatch(*rows));
  };
  arrow::io::MockOutputStream counter;
  write_to(counter);
  const auto size = static_cast<size_t>(counter.GetExtentBytesWritten());
  std::string large(size > channel.input_room().size() ? size : 0, 0);
  arrow::io::FixedSizeBufferWriter sink(
      arrow::MutableBuffer::Wrap(large.empty() ? channel.input_room().data() : large.data(), size));
  write_to(sink);
  large.empty() ? channel.send_input(size, task.check) : channel.send('I', large, task.check);
}
}  // namespace

WorkerPool::WorkerPool(PythonParent& parent, std::string temporary_folder)
    : parent_(parent),
      artifacts_(std::move(temporary_folder)),
      interpreters_(std::make_unique<Interpreters>()) {}

WorkerPool::WorkerPool(const WorkerPool& other)
    : parent_(other.parent_), artifacts_(other.artifacts_), interpreters_(std::make_unique<Interpreters>()) {}

WorkerPool::~WorkerPool() { parent_.end_workers(this); }

std::vector<std::string> WorkerPool::take_accumulated() {
  const std::scoped_lock lock(mutex_);
  return std::exchange(accumulated_, {});
}

// python/skiff/worker/channel.py names the letters. A worker whose task fails in any way is not used again.
void WorkerPool::run(const PythonTask& task) {
  if (task.settings.flag("skiff.inProcessUdfs") && interpreters_->run(task, artifacts_.path())) return;
  std::unique_ptr<PythonWorker> worker = parent_.take_worker(this);
  Channel& channel = worker->channel;
  const ArrowEncoder encoder = encoder_for(task);
  bool started = false;
  try {
    channel.send('F', artifacts_.path(), task.check);
    channel.send('T', task.description(), task.check);
    for (const ExprPtr& call : task.calls)
      channel.send('C', call->as<PythonCall>()->function.command, task.check);
    std::string_view bytes;
    for (char letter = 0; (letter = channel.receive(bytes, task.check)) != 'D';) {
      started = true;
      if (letter == 'E') throw python_exception(bytes);
      if (letter == 'N') send_input(channel, task, encoder);
      if (letter == 'S') task.take_text(bytes);
      if (letter == 'O') {
        for (Batch& batch : decode_arrow({&bytes, 1}, task.results).batches) task.take_rows(std::move(batch));
      }
      if (letter == 'A') {
        const std::scoped_lock lock(mutex_);
        accumulated_.emplace_back(bytes);
      }
    }
  } catch (const ChannelClosed&) {
    throw python_exception(
        started ? "The Python worker ended without an answer: it crashed, or was killed, as the largest is "
                  "when the server and its workers together exceed --memory-limit."
                : str_cat("No Python worker started. The server ran ", worker_python(),
                          ", which needs the packages skiff-spark and pyspark; PYSPARK_PYTHON "
                          "chooses another. The server's log may say more."));
  }
  parent_.keep_worker(this, std::move(worker), task.idle_workers);
}
}  // namespace skiff
