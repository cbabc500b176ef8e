#include "exec/ordered_results.h"

#include <deque>
#include <map>
#include <optional>

#include "exec/block.h"
#include "plan/table.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
struct SizedBatch {
  Batch batch;
  size_t bytes;
};

/// Puts the batches of many tasks back in morsel order. The morsel whose turn it is has room of its own, so
/// the others can never starve it.
class ReorderQueue {
 public:
  ReorderQueue(QueryContext& context, size_t tasks)
      : context_(context),
        task_capacity_(std::min(size_t{8} << 20, context.task_bytes() / 4)),
        capacity_(tasks * task_capacity_) {}

  void push(size_t morsel, SizedBatch item) {
    const std::scoped_lock lock(mutex_);
    Lane& lane = lanes_[morsel];
    lane.bytes += item.bytes;
    bytes_ += item.bytes;
    lane.batches.push_back(std::move(item));
    if (morsel == head_) changed_.notify_one();
  }

  void end(size_t morsel, std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    lanes_[morsel].ended = true;
    lanes_[morsel].error = std::move(error);
    if (morsel == head_) changed_.notify_one();
  }

  bool park(size_t morsel, const Scheduler::Job& resume) {
    const std::scoped_lock lock(mutex_);
    if (has_room(morsel)) return false;
    parked_.emplace_back(morsel, resume);
    return true;
  }

  /// The next batch, or nothing after the last of `morsels`.
  std::optional<SizedBatch> pop(size_t morsels) {
    std::unique_lock lock(mutex_);
    for (; head_ < morsels; lanes_.erase(head_++)) {
      Lane& lane = lanes_[head_];
      resume_parked();
      changed_.wait(lock, [&] { return lane.ended || !lane.batches.empty(); });
      if (!lane.batches.empty()) {
        SizedBatch item = std::move(lane.batches.front());
        lane.batches.pop_front();
        lane.bytes -= item.bytes;
        bytes_ -= item.bytes;
        return item;
      }
      if (lane.error) std::rethrow_exception(lane.error);
    }
    return std::nullopt;
  }

  /// Lets every task run on, so that it can see that it is to stop.
  void close() {
    const std::scoped_lock lock(mutex_);
    capacity_ = SIZE_MAX;
    resume_parked();
  }

 private:
  struct Lane {
    std::deque<SizedBatch> batches;
    size_t bytes = 0;
    bool ended = false;
    std::exception_ptr error;
  };

  bool has_room(size_t morsel) {
    return bytes_ < capacity_ || (morsel == head_ && lanes_[morsel].bytes < task_capacity_);
  }

  void resume_parked() {
    std::erase_if(parked_, [&](const auto& task) {
      const bool ready = has_room(task.first);
      if (ready) context_.post(task.second);
      return ready;
    });
  }

  QueryContext& context_;
  size_t task_capacity_;
  size_t capacity_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<size_t, Lane> lanes_;
  std::vector<std::pair<size_t, Scheduler::Job>> parked_;
  size_t head_ = 0;
  size_t bytes_ = 0;
};

class QueueSink final : public Sink {
 public:
  QueueSink(ReorderQueue& queue, size_t batch_bytes) : queue_(queue), batch_bytes_(batch_bytes) {}

  void consume(Batch batch, size_t morsel) override {
    constexpr size_t kBatchOverhead = 256;
    for_each_slice(batch, batch_bytes_, [&](Batch slice, size_t bytes) {
      // A few selected rows would keep all that they were selected from; but many may repeat one long value.
      for (VectorPtr& column : slice.columns) {
        if (column->is_dictionary() && slice.rows == batch.rows) column = compact(column);
      }
      queue_.push(morsel, {std::move(slice), bytes + kBatchOverhead});
    });
  }
  void end_morsel(size_t morsel) override { queue_.end(morsel, nullptr); }
  bool park(size_t morsel, const Scheduler::Job& resume) override { return queue_.park(morsel, resume); }
  bool defer(size_t morsel, const std::exception_ptr& error) override {
    queue_.end(morsel, error);
    return true;
  }

 private:
  ReorderQueue& queue_;
  size_t batch_bytes_;
};

/// One pipeline running into a queue. Destruction stops it.
class OrderedRun {
 public:
  OrderedRun(QueryContext& context, const Pipeline& pipeline, OperatorStats& stats)
      : queue(context, task_count(context, pipeline)) {
    while (sinks_.size() < task_count(context, pipeline))
      sinks_.push_back(std::make_unique<QueueSink>(queue, context.batch_bytes()));
    start_pipeline(context, pipeline, sinks_, 0, stats, tasks_);
  }
  ~OrderedRun() {
    tasks_.stop();
    queue.close();
  }

  ReorderQueue queue;

 private:
  std::vector<std::unique_ptr<Sink>> sinks_;
  TaskGroup tasks_;
};

/// One chunk on its way through a worker.
struct PendingChunk {
  int32_t partition = 0;
  std::vector<Batch> batches;
  std::unique_ptr<Writer::Chunk> chunk;
  TaskGroup task;
};
}  // namespace

void for_each_in_order(QueryContext& context, Stream stream, OperatorStats& stats,
                       FunctionRef<bool(Batch, size_t)> consume) {
  const bool ended = for_each_pipeline(std::move(stream), [&](const Pipeline& pipeline) {
    OrderedRun run(context, pipeline, stats);
    while (auto item = run.queue.pop(pipeline.source.morsels)) {
      context.throw_if_cancelled();
      if (!consume(std::move(item->batch), item->bytes)) return false;
    }
    return true;
  });
  if (ended) context.throw_if_cancelled();
}

void write_in_order(QueryContext& context, Stream stream, OperatorStats& stats, Writer& writer) {
  const size_t chunk_bytes = std::min(writer.chunk_bytes(), context.task_bytes() / 3);
  std::deque<PendingChunk> encodings;
  std::vector<Batch> batches;
  size_t bytes = 0;
  const auto append_until = [&](size_t left) {
    for (; encodings.size() > left; encodings.pop_front()) {
      encodings.front().task.wait();
      writer.append(encodings.front().partition, std::move(encodings.front().chunk));
    }
  };
  const auto cut_chunk = [&] {
    if (batches.empty()) return;
    PendingChunk& encoding = encodings.emplace_back();
    encoding.partition = batches[0].partition;
    encoding.batches.swap(batches);
    bytes = 0;
    encoding.task.add();
    context.post([&encoding, &writer, &context] {
      try {
        const AllocationWatch watch = context.watch_allocations();
        encoding.chunk = writer.encode(std::move(encoding.batches));
      } catch (...) {
        encoding.task.fail(std::current_exception());
      }
      encoding.task.done();
    });
    append_until(context.threads());
  };
  for_each_in_order(context, std::move(stream), stats, [&](Batch batch, size_t batch_bytes) {
    if (!batches.empty() && batches[0].partition != batch.partition) cut_chunk();
    batches.push_back(std::move(batch));
    bytes += batch_bytes;
    if (bytes >= chunk_bytes) cut_chunk();
    return true;
  });
  cut_chunk();
  append_until(0);
}
}  // namespace skiff
