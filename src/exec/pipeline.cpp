#include "exec/pipeline.h"

#include <algorithm>

#include "plan/expressions.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr int64_t kTimeSliceNanos = 10'000'000;
constexpr double kSmallInputRows = 20'000;

class PipelineTask : public std::enable_shared_from_this<PipelineTask> {
 public:
  struct Run {
    QueryContext& context;
    const Pipeline& pipeline;
    size_t first_morsel;
    OperatorStats& sink_stats;
    TaskGroup& tasks;
    std::atomic<size_t> next_morsel{0};
  };

  PipelineTask(std::shared_ptr<Run> run, Sink& sink) : run_(std::move(run)), sink_(sink) {}

  Scheduler::Job job() {
    return [self = shared_from_this()] { self->work(); };
  }

 private:
  void work() {
    try {
      const AllocationWatch watch = run_->context.watch_allocations();
      const Scheduler::Job resume = job();
      const int64_t deadline = now_nanos() + kTimeSliceNanos;
      while (!run_->tasks.stopped() && step()) {
        if (in_morsel_ && sink_.park(morsel_, resume)) return;
        if (in_morsel_ && pending_.empty() && reader_->park(resume)) return;
        if (now_nanos() > deadline) return run_->context.post(resume);
      }
    } catch (...) {
      if (!in_morsel_ || !sink_.defer(morsel_, std::current_exception()))
        run_->tasks.fail(std::current_exception());
    }
    reader_ = nullptr;
    operators_.clear();
    pending_.clear();
    run_->tasks.done();
  }

  /// Moves one batch as far as it goes. False when nothing is left.
  bool step() {
    if (!in_morsel_ && !open_morsel()) return false;
    run_->context.throw_if_cancelled();
    Batch batch;
    size_t level = 0;
    if (!pending_.empty()) {
      std::tie(level, batch) = std::move(pending_.back());
      pending_.pop_back();
    } else if (!read(batch)) {
      const OperatorTimer timer(run_->sink_stats);
      sink_.end_morsel(morsel_);
      ++run_->pipeline.source_stats->morsels_done;
      in_morsel_ = false;
      return true;
    }
    for (; level < operators_.size() && batch.rows > 0; ++level) {
      OperatorStats& stats = *run_->pipeline.stages[level].stats;
      const OperatorTimer timer(stats);
      Batch out;
      if (operators_[level]->push(batch, out) == Step::kHasMore)
        pending_.emplace_back(level, std::move(batch));
      batch = std::move(out);
      count_rows(level + 1, stats, batch);
    }
    if (batch.rows > 0) {
      const OperatorTimer timer(run_->sink_stats);
      sink_.consume(std::move(batch), morsel_);
    }
    return true;
  }

  bool open_morsel() {
    const size_t index = run_->next_morsel++;
    if (index >= run_->pipeline.source.morsels) return false;
    morsel_ = run_->first_morsel + index;
    in_morsel_ = true;
    ++run_->pipeline.source_stats->morsels_opened;
    if (!reader_) {
      reader_ = run_->pipeline.source.make_reader();
      for (const Pipeline::Stage& stage : run_->pipeline.stages) operators_.push_back(stage.make());
    }
    const OperatorTimer timer(*run_->pipeline.source_stats);
    reader_->open(index);
    return true;
  }

  bool read(Batch& batch) {
    const OperatorTimer timer(*run_->pipeline.source_stats);
    if (!reader_->next(batch)) return false;
    count_rows(0, *run_->pipeline.source_stats, batch);
    return true;
  }

  /// A plan node's rows are those of its last stage.
  void count_rows(size_t next_level, OperatorStats& stats, const Batch& batch) const {
    const auto& stages = run_->pipeline.stages;
    if (next_level == stages.size() || stages[next_level].stats != &stats)
      stats.rows.fetch_add(batch.rows, std::memory_order_relaxed);
  }

  std::shared_ptr<Run> run_;
  Sink& sink_;
  std::unique_ptr<MorselReader> reader_;
  std::vector<std::shared_ptr<Operator>> operators_;
  std::vector<std::pair<size_t, Batch>> pending_;  ///< Inputs that an operator has more to give for.
  size_t morsel_ = 0;
  bool in_morsel_ = false;
};

class MapOperator final : public Operator {
 public:
  explicit MapOperator(std::function<Batch(const Batch&)> map) : map_(std::move(map)) {}
  Step push(const Batch& in, Batch& out) override {
    out = map_(in);
    return Step::kNeedsInput;
  }

 private:
  std::function<Batch(const Batch&)> map_;
};

class ComputedReader final : public MorselReader {
 public:
  using Compute = std::function<Batch(size_t, Reservation&)>;
  ComputedReader(Compute compute, MemoryPoolPtr pool, RowIndex batch_rows)
      : compute_(std::move(compute)), memory_(std::move(pool)), batch_rows_(batch_rows) {}

  void open(size_t morsel) override {
    whole_ = compute_(morsel, memory_);
    offset_ = 0;
  }
  bool next(Batch& out) override {
    if (offset_ == whole_.rows) {
      whole_ = {};
      memory_.resize(0);
      return false;
    }
    out = slice_rows(whole_, offset_, std::min(batch_rows_, whole_.rows - offset_));
    offset_ += out.rows;
    return true;
  }

 private:
  Compute compute_;
  Reservation memory_;
  RowIndex batch_rows_;
  Batch whole_;
  RowIndex offset_ = 0;
};
}  // namespace

void Stream::add_stage(OperatorStats& stats, const MakeOperator& make) {
  for (Pipeline& pipeline : pipelines) pipeline.stages.push_back({make, &stats});
}

void Stream::add_map(OperatorStats& stats, std::function<Batch(const Batch&)> map) {
  add_stage(stats, [stateless = std::make_shared<MapOperator>(std::move(map))] { return stateless; });
}

void Stream::make_serial() {
  for (Pipeline& pipeline : pipelines) pipeline.serial = true;
}

bool Stream::is_repetitive(const Expr& expr) const {
  const auto* reference = expr.as<ColumnRef>();
  return reference != nullptr && repetitive.contains(reference->column.id);
}

Pipeline later_pipeline(OperatorStats& stats, double rows, std::function<Stream()> plan) {
  return {.source = {0, rows, nullptr}, .source_stats = &stats, .plan_later = std::move(plan)};
}

bool for_each_pipeline(Stream stream, FunctionRef<bool(const Pipeline&)> run) {
  for (Pipeline& next : stream.pipelines) {
    Pipeline pipeline = std::exchange(next, {});
    if (!pipeline.plan_later) {
      if (!run(pipeline)) return false;
      continue;
    }
    Stream planned = std::exchange(pipeline.plan_later, nullptr)();
    for (Pipeline& part : planned.pipelines) {
      part.stages.append_range(pipeline.stages);
      part.serial = part.serial || pipeline.serial;
    }
    if (!for_each_pipeline(std::move(planned), run)) return false;
  }
  return true;
}

size_t task_count(const QueryContext& context, const Pipeline& pipeline) {
  const bool small = pipeline.source.rows < kSmallInputRows;
  return std::min(pipeline.source.morsels, pipeline.serial || small ? 1 : context.threads());
}

void start_pipeline(QueryContext& context, const Pipeline& pipeline,
                    std::span<const std::unique_ptr<Sink>> sinks, size_t first_morsel,
                    OperatorStats& sink_stats, TaskGroup& tasks) {
  pipeline.source_stats->morsels += static_cast<int64_t>(pipeline.source.morsels);
  const auto run = std::make_shared<PipelineTask::Run>(context, pipeline, first_morsel, sink_stats, tasks);
  for (const auto& sink : sinks) {
    Scheduler::Job job = std::make_shared<PipelineTask>(run, *sink)->job();
    tasks.add();
    context.post(std::move(job));
  }
}

void run_stream(QueryContext& context, Stream stream, OperatorStats& sink_stats,
                FunctionRef<std::unique_ptr<Sink>()> make_sink) {
  std::vector<std::unique_ptr<Sink>> sinks;
  size_t first_morsel = 0;
  for_each_pipeline(std::move(stream), [&](const Pipeline& pipeline) {
    const size_t count = task_count(context, pipeline);
    while (sinks.size() < count) sinks.push_back(make_sink());
    TaskGroup tasks;
    start_pipeline(context, pipeline, {sinks.data(), count}, first_morsel, sink_stats, tasks);
    tasks.wait();
    first_morsel += pipeline.source.morsels;
    return true;
  });
  context.parallel_for(sinks.size(), sink_stats, [&](size_t i) {
    sinks[i]->finish();
    sinks[i] = nullptr;
  });
}

Source computed_source(QueryContext& context, OperatorStats& stats, size_t morsels, double rows,
                       ComputedReader::Compute compute) {
  return {morsels, rows,
          [compute = std::move(compute), pool = stats.pool, batch_rows = context.options().batch_rows] {
            return std::make_unique<ComputedReader>(compute, pool, batch_rows);
          }};
}
}  // namespace skiff
