#pragma once
#include <functional>
#include <memory>
#include <span>
#include <unordered_set>
#include <vector>

#include "exec/query_context.h"
#include "exec/runtime_filter.h"

// A pipeline is a source, some operators and a sink. Each task has its own reader, operators and sink, which
// run on one thread at a time, never wait, and throw SparkError.
namespace skiff {
class MorselReader {
 public:
  virtual ~MorselReader() = default;
  virtual void open(size_t morsel) = 0;
  /// Sets `out`, which may be empty. False at the morsel's end.
  virtual bool next(Batch& out) = 0;
  /// If `next` has nothing yet, it takes `resume`, to post soon or once it has, and returns true.
  virtual bool park(const Scheduler::Job& /*resume*/) { return false; }
};

/// Rows cut into morsels, which in order give the rows' order.
struct Source {
  size_t morsels;
  double rows;  ///< An estimate.
  std::function<std::unique_ptr<MorselReader>()> make_reader;
};

enum class Step : uint8_t {
  kNeedsInput,  ///< The input is used up.
  kHasMore,     ///< Call again with the same input.
};

class Operator {
 public:
  virtual ~Operator() = default;
  /// `in` is not empty. Sets `out`, which may be empty and may share memory with `in`.
  virtual Step push(const Batch& in, Batch& out) = 0;
};
using MakeOperator = std::function<std::shared_ptr<Operator>()>;

class Sink {
 public:
  virtual ~Sink() = default;
  /// `batch` is not empty. A task's morsels ascend.
  virtual void consume(Batch batch, size_t morsel) = 0;
  virtual void end_morsel(size_t /*morsel*/) {}
  /// After the last morsel.
  virtual void finish() {}
  /// If the sink has no room for more of `morsel`, it takes `resume`, to post once it has, and returns true.
  virtual bool park(size_t /*morsel*/, const Scheduler::Job& /*resume*/) { return false; }
  /// Whether the sink takes the error, to report it when the morsel's turn comes.
  virtual bool defer(size_t /*morsel*/, const std::exception_ptr& /*error*/) { return false; }
};

struct Stream;

struct Pipeline {
  struct Stage {
    MakeOperator make;
    OperatorStats* stats;
  };

  Source source;
  OperatorStats* source_stats;
  std::vector<Stage> stages{};
  /// If set, it gives the rows in place of the source. It runs on the driver thread when their turn comes.
  std::function<Stream()> plan_later{};
  bool serial = false;  ///< One task sees all rows, in order.
};

/// The rows of a plan node, not yet computed: those of each pipeline in turn. It is run once, and a
/// pipeline's state is let go when that has ended.
struct Stream {
  Stream(Source source, OperatorStats& stats, int32_t partition_count = 1)
      : pipelines{{std::move(source), &stats}}, partitions(partition_count) {}
  /// Requires: there are some.
  explicit Stream(std::vector<Pipeline> some) : pipelines(std::move(some)), partitions(1) {}

  void add_stage(OperatorStats& stats, const MakeOperator& make);
  /// A stage that gives one batch for each.
  void add_map(OperatorStats& stats, std::function<Batch(const Batch&)> map);
  void make_serial();
  /// Whether it is one of the `repetitive` columns.
  bool is_repetitive(const Expr& expr) const;

  std::vector<Pipeline> pipelines;
  int32_t partitions;
  /// Columns whose values all come from something small that is in memory, and that many rows repeat.
  std::unordered_set<ColumnId> repetitive{};
  bool sorted = false;  ///< The user has put the rows in an order, which `first` and its kin are to see.
};

/// `rows` is an estimate.
Pipeline later_pipeline(OperatorStats& stats, double rows, std::function<Stream()> plan);
/// Gives `run` each pipeline in turn, with a source, for as long as it returns true. Returns whether it did.
bool for_each_pipeline(Stream stream, FunctionRef<bool(const Pipeline&)> run);

/// Gives the stream of one of a node's inputs, which need not have the rows that fail `filters`.
using PlanInput = FunctionRef<Stream(const Plan& input, const RuntimeFilters& filters)>;

/// How many tasks the pipeline is worth. Small inputs get one, so that their results repeat.
size_t task_count(const QueryContext& context, const Pipeline& pipeline);

/// Starts a task for each sink and returns. Morsels are numbered from `first_morsel`.
void start_pipeline(QueryContext& context, const Pipeline& pipeline,
                    std::span<const std::unique_ptr<Sink>> sinks, size_t first_morsel,
                    OperatorStats& sink_stats, TaskGroup& tasks);

/// Runs the stream into one sink a task, finishes the sinks and waits.
void run_stream(QueryContext& context, Stream stream, OperatorStats& sink_stats,
                FunctionRef<std::unique_ptr<Sink>()> make_sink);

/// A source that computes each morsel whole and hands it out in slices. The reservation lasts until the next
/// one.
Source computed_source(QueryContext& context, OperatorStats& stats, size_t morsels, double rows,
                       std::function<Batch(size_t morsel, Reservation& memory)> compute);
}  // namespace skiff
