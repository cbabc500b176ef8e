#include "exec/python_operators.h"

#include <thread>
#include <unordered_set>

#include "exec/materialize.h"
#include "exec/ordered_results.h"
#include "exec/python_exchange.h"
#include "exec/row_operators.h"
#include "plan/python_host.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
using Piece = PythonExchange::Piece;

/// The share of the memory limit that allows for one Python process.
constexpr int64_t kLimitBytesPerWorker = int64_t{192} << 20;
constexpr size_t kMaxWorkersPerThread = 4;
/// A chunk is long enough to hide the trip to Python, and short enough for the workers to end together.
constexpr size_t kChunkNanos = 25'000'000;
constexpr int64_t kSlowChunkNanos = 1'000'000'000;
constexpr size_t kChunksPerWorker = 16;
constexpr size_t kChunkBytes = size_t{1} << 20;
constexpr size_t kMaxChunkGrowth = 8;
constexpr size_t kFirstChunkRows = 1024;
/// A batch that the function sees is cut short only at this size.
constexpr size_t kBatchBytes = size_t{16} << 20;
constexpr double kRowsPerMorsel = 2048;
constexpr double kMaxMorsels = 1 << 16;

size_t allowed_workers(const QueryContext& context, const OperatorStats& stats) {
  return std::clamp<size_t>(stats.pool->manager.limit() / kLimitBytesPerWorker, 1,
                            context.threads() * kMaxWorkersPerThread);
}

/// Takes `count` rows off the front, or all if there are fewer.
std::vector<Batch> take_rows(std::deque<Batch>& queue, size_t count) {
  std::vector<Batch> taken;
  while (count > 0 && !queue.empty()) {
    Batch& front = queue.front();
    const auto rows = static_cast<RowIndex>(std::min<size_t>(count, front.rows));
    taken.push_back(slice_rows(front, 0, rows));
    count -= rows;
    front = slice_rows(front, rows, front.rows - rows);
    if (front.rows == 0) queue.pop_front();
  }
  return taken;
}

enum class Results : uint8_t {
  kRows,          ///< They are the rows.
  kColumns,       ///< Each input row gains them.
  kFrameColumns,  ///< The same, and a window's partition must travel whole.
};

/// Runs Python calls on a stream whose last columns are the arguments. Destruction stops it.
class PythonRun {
 public:
  PythonRun(QueryContext& context, OperatorStats& stats, Exprs calls, const Attributes& columns,
            Results results, Stream input)
      : context_(context),
        stats_(stats),
        calls_(std::move(calls)),
        function_(calls_[0]->as<PythonCall>()->function),
        results_(results),
        input_(std::move(input)),
        workers_(std::min(context.threads(), allowed_workers(context, stats))),
        exchange_(context, workers_, function_.iterates() ? std::optional(input_.partitions) : std::nullopt) {
    for (const ExprPtr& expr : calls_) arguments_ += expr->as<PythonCall>()->arguments.size();
    for (const Attribute& column : columns) schema_.push_back({column.name, column.type});
    const int64_t limit = std::atoll(
        context.options().settings->text("spark.sql.execution.arrow.maxRecordsPerBatch", "10000").c_str());
    batch_rows_ = limit > 0 && limit < INT32_MAX ? limit : INT32_MAX;
    want_chunks_of(function_.takes_rows() ? kFirstChunkRows : 1);
  }
  ~PythonRun() { exchange_.stop(); }

  /// Starts the threads, the first time.
  PythonExchange& started() {
    std::call_once(start_, [&] { feeder_ = std::jthread([&] { feed(); }); });
    return exchange_;
  }

 private:
  /// The rows of a task that are on their way to Python, and the columns that wait for the results.
  struct InFlight {
    Piece* piece;
    std::deque<Batch> unsent{};
    std::deque<Batch> unanswered{};
    size_t unsent_rows = 0;
    size_t unanswered_rows = 0;
  };

  void want_chunks_of(size_t rows) {
    const size_t unit = function_.takes_batches() ? batch_rows_ : 1;
    chunk_rows_ = std::max<size_t>(rows / unit, 1) * unit;
  }

  /// After a chunk of `rows` has taken `nanos`.
  void resize_chunks(size_t rows, int64_t nanos) {
    const size_t done = rows_done_ += rows;
    const size_t by_time = std::min<size_t>(rows * kChunkNanos / (nanos + 1), rows * kMaxChunkGrowth);
    // On a busy machine even one row takes long, and smaller chunks would only make that worse.
    want_chunks_of(nanos > kSlowChunkNanos ? rows / 2
                                           : std::max(by_time, done / (kChunksPerWorker * workers_)));
  }

  void feed() {
    std::vector<std::jthread> threads;
    const auto add_worker = [&] {
      if (threads.size() < workers_) threads.emplace_back([&] { work(); });
    };
    std::exception_ptr error;
    try {
      if (function_.iterates()) {
        while (threads.size() < std::min<size_t>(workers_, input_.partitions)) add_worker();
        for_each_in_order(context_, std::move(input_), stats_, [&](const Batch& batch, size_t) {
          exchange_.add_to_partition(make_block(context_, stats_, batch));
          return true;
        });
      } else {
        add_worker();
        // The first thread may not be waiting yet.
        bool first = true;
        cut_chunks([&](std::vector<Batch> chunk) {
          const bool unclaimed = exchange_.add_chunk(std::move(chunk)) > 0;
          if (!std::exchange(first, false) && unclaimed) add_worker();
        });
      }
    } catch (...) {
      error = std::current_exception();
    }
    exchange_.end_input(error);
  }

  /// How many rows of `batch` complete a chunk that has `rows` and `bytes` so far; more than it has, if not.
  size_t rows_until_cut(const Batch& batch, size_t row_bytes, size_t rows, size_t bytes) const {
    const auto room = [&](size_t limit) { return rows + ((limit - std::min(limit, bytes)) / row_bytes); };
    size_t wanted = std::min<size_t>(chunk_rows_, room(kChunkBytes));
    if (function_.takes_batches()) {
      const size_t batches =
          std::max<size_t>({wanted / batch_rows_, (rows + batch_rows_ - 1) / batch_rows_, 1});
      wanted = std::min(batches * batch_rows_, room(kBatchBytes));
    }
    size_t cut = std::max<size_t>({wanted, rows, 1}) - rows;
    if (results_ != Results::kFrameColumns) return cut;
    const Vector& bounds = *batch.columns.back();
    const auto* places = bounds.flat().children[1]->data<int32_t>();
    for (; cut < batch.rows; ++cut) {
      if (places[bounds.flat_row(static_cast<RowIndex>(cut))] == 0) return cut;
    }
    return SIZE_MAX;
  }

  void cut_chunks(FunctionRef<void(std::vector<Batch>)> take) {
    std::vector<Batch> chunk;
    size_t rows = 0;
    size_t bytes = 0;
    const auto flush = [&] {
      if (!chunk.empty()) take(std::exchange(chunk, {}));
      rows = bytes = 0;
    };
    for_each_in_order(context_, std::move(input_), stats_, [&](Batch batch, size_t batch_bytes) {
      if (!chunk.empty() && chunk[0].partition != batch.partition) flush();
      const size_t row_bytes = (batch_bytes / batch.rows) + 1;
      while (batch.rows > 0) {
        const size_t cut = rows_until_cut(batch, row_bytes, rows, bytes);
        const auto taken = static_cast<RowIndex>(std::min<size_t>(cut, batch.rows));
        if (taken > 0) chunk.push_back(slice_rows(batch, 0, taken));
        rows += taken;
        bytes += taken * row_bytes;
        if (cut == taken) flush();
        batch = slice_rows(batch, taken, batch.rows - taken);
      }
      return true;
    });
    flush();
  }

  void work() {
    for (InFlight task{exchange_.take_piece()}; task.piece;) {
      try {
        function_.iterates() ? run_partition(task) : run_chunks(task);
      } catch (...) {
        exchange_.end(task.piece, std::current_exception());
        return;
      }
    }
  }

  /// Leaves the next piece in `task`.
  void run_partition(InFlight& task) {
    run(task, [&] {
      size_t bytes = 0;
      while (task.unsent_rows < batch_rows_ && bytes < kBatchBytes) {
        const BlockPtr block = exchange_.take_input(*task.piece);
        if (!block) break;
        bytes += block->bytes();
        accept(task, block->load());
      }
      task.unsent_rows -= std::min(task.unsent_rows, batch_rows_);
      return take_rows(task.unsent, batch_rows_);
    });
    require_answered(task, results_ != Results::kRows && exchange_.take_input(*task.piece));
    exchange_.end(std::exchange(task.piece, nullptr), nullptr);
    task = {exchange_.take_piece()};
  }

  /// One task serves for as long as the chunks are of one partition. Leaves the next piece in `task`.
  void run_chunks(InFlight& task) {
    const int32_t partition = task.piece->partition;
    int64_t sent_at = 0;
    run(task, [&]() -> std::vector<Batch> {
      if (const size_t rows = std::exchange(task.unsent_rows, 0); rows > 0) {
        require_answered(task, false);
        resize_chunks(rows, now_nanos() - sent_at);
        exchange_.end(std::exchange(task.piece, nullptr), nullptr);
        task.piece = exchange_.take_piece();
        if (!task.piece || task.piece->partition != partition) return {};
      }
      for (Batch& batch : std::exchange(task.piece->chunk, {})) accept(task, std::move(batch));
      sent_at = now_nanos();
      return take_rows(task.unsent, task.unsent_rows);
    });
  }

  void accept(InFlight& task, Batch batch) const {
    const size_t kept = batch.columns.size() - arguments_;
    if (results_ != Results::kRows) {
      task.unanswered.push_back(first_columns(batch, kept));
      task.unanswered_rows += batch.rows;
    }
    batch.columns.erase(batch.columns.begin(), batch.columns.begin() + static_cast<ptrdiff_t>(kept));
    task.unsent_rows += batch.rows;
    task.unsent.push_back(std::move(batch));
  }

  static void require_answered(const InFlight& task, bool input_is_left) {
    if (task.unanswered_rows > 0 || input_is_left)
      throw python_exception("The function gave fewer rows than it was given.");
  }

  void answer(InFlight& task, Batch batch) {
    SKIFF_CHECK(task.piece && batch.columns.size() == schema_.size());
    for (size_t i = 0; i < schema_.size(); ++i)
      SKIFF_CHECK(batch.columns[i]->type.same_shape(schema_[i].type));
    if (results_ != Results::kRows) {
      if (batch.rows > task.unanswered_rows)
        throw python_exception("The function gave more rows than it was given.");
      task.unanswered_rows -= batch.rows;
      batch.columns.insert_range(batch.columns.begin(),
                                 concatenate(take_rows(task.unanswered, batch.rows)).columns);
    }
    batch.partition = task.piece->partition;
    exchange_.add_output(*task.piece, make_block(context_, stats_, batch));
  }

  void run(InFlight& task, std::function<std::vector<Batch>()> next_input) {
    const OperatorTimer timer(stats_);
    context_.options().python->run(
        {.calls = calls_,
         .settings = *context_.options().settings,
         .partition = task.piece->partition,
         .results = schema_,
         .idle_workers = allowed_workers(context_, stats_),
         .next_input = std::move(next_input),
         .take_rows = [&](Batch batch) { answer(task, std::move(batch)); },
         // After its last chunk, a worker still hands in its accumulators, and is worth keeping.
         .check = [&] { task.piece ? exchange_.check() : context_.throw_if_cancelled(); }});
  }

  QueryContext& context_;
  OperatorStats& stats_;
  const Exprs calls_;
  const PythonFunction& function_;
  const Results results_;
  Stream input_;
  const size_t workers_;
  size_t arguments_ = 0;
  Schema schema_;
  size_t batch_rows_;
  std::atomic<size_t> chunk_rows_;
  std::atomic<size_t> rows_done_ = 0;
  PythonExchange exchange_;
  std::once_flag start_;
  std::jthread feeder_;
};

/// A morsel is a piece. How many there will be is not known, so the last morsel has all the rest.
class PieceReader final : public MorselReader {
 public:
  PieceReader(PythonExchange& exchange, size_t morsels, RowIndex batch_rows)
      : exchange_(exchange), morsels_(morsels), batch_rows_(batch_rows) {}

  void open(size_t morsel) override { piece_ = morsel; }
  bool next(Batch& out) override {
    if (rest_.rows == 0) {
      BlockPtr block;
      if (!exchange_.read(piece_, block)) return piece_ + 1 >= morsels_ && exchange_.has_piece(piece_++);
      if (block) rest_ = block->load();
    }
    out = slice_rows(rest_, 0, std::min(batch_rows_, rest_.rows));
    rest_ = slice_rows(rest_, out.rows, rest_.rows - out.rows);
    return true;
  }
  bool park(const Scheduler::Job& resume) override {
    return rest_.rows == 0 && exchange_.park(piece_, resume);
  }

 private:
  PythonExchange& exchange_;
  size_t morsels_;
  RowIndex batch_rows_;
  size_t piece_ = 0;
  Batch rest_;
};

/// Whether there are more than `allowed` Python operators in the plan. Counts them off.
bool exceeds(const PlanPtr& plan, size_t& allowed, std::unordered_set<const Plan*>& seen) {
  if (!seen.insert(plan.get()).second) return false;
  bool over = (plan->is<PythonColumns>() || plan->is<PythonRows>()) && allowed-- == 0;
  for_each_plan(*plan, [&](const PlanPtr& input) { over = over || exceeds(input, allowed, seen); });
  return over;
}

Stream python_stream(QueryContext& context, OperatorStats& stats, const PlanPtr& below, Exprs calls,
                     const Attributes& columns, Results results, Stream input) {
  const int32_t partitions = input.partitions;
  const bool sorted = input.sorted;
  // Operators that stream into each other all have their workers at once.
  size_t others = std::max<size_t>(allowed_workers(context, stats) / context.threads(), 1) - 1;
  if (std::unordered_set<const Plan*> seen; exceeds(below, others, seen))
    input = Stream(block_source(context, stats, materialize(context, std::move(input), stats)), stats,
                   partitions);
  double rows = 0;
  for (const Pipeline& pipeline : input.pipelines) rows += pipeline.source.rows;
  const auto morsels = static_cast<size_t>(calls[0]->as<PythonCall>()->function.iterates()
                                               ? partitions
                                               : std::min((rows / kRowsPerMorsel) + 1, kMaxMorsels));
  const auto run =
      std::make_shared<PythonRun>(context, stats, std::move(calls), columns, results, std::move(input));
  const auto make_reader = [run, morsels, batch_rows = context.options().batch_rows] {
    return std::make_unique<PieceReader>(run->started(), morsels, batch_rows);
  };
  Stream stream({morsels, rows, make_reader}, stats, partitions);
  stream.sorted = sorted;
  return stream;
}
}  // namespace

Stream python_columns_stream(QueryContext& context, OperatorStats& stats, const PythonColumns& node,
                             Stream input) {
  Exprs calls;
  Exprs arguments;
  Attributes columns;
  for (const NamedExpr& named : node.calls) {
    calls.push_back(named.expr);
    arguments.append_range(named.expr->as<PythonCall>()->arguments);
    columns.push_back(named.column);
  }
  add_columns(input, context.stats(*node.input), arguments, node.input->output);
  return python_stream(context, stats, node.input, std::move(calls), columns,
                       reads_frames(node) ? Results::kFrameColumns : Results::kColumns, std::move(input));
}

Stream python_rows_stream(QueryContext& context, OperatorStats& stats, const PythonRows& node, Stream input) {
  add_projection(input, context.stats(*node.input), node.call->as<PythonCall>()->arguments,
                 node.input->output);
  return python_stream(context, stats, node.input, {node.call}, node.columns, Results::kRows,
                       std::move(input));
}
}  // namespace skiff
