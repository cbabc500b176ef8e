#include "exec/python_operators.h"

#include <deque>
#include <thread>

#include "exec/materialize.h"
#include "exec/row_operators.h"
#include "vector/arrow_export.h"
#include "vector/arrow_import.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// Less is not worth a second process.
constexpr size_t kMinTaskBytes = 16 << 10;
constexpr size_t kTasksPerThread = 4;

/// Consecutive rows of one partition, and what Python makes of them.
struct Share {
  int32_t partition;
  Blocks input{};
  Blocks output{};
};

std::vector<Share> whole_partitions(Blocks blocks, int32_t partitions) {
  std::vector<Share> shares;
  for (int32_t partition = 0; partition < partitions; ++partition) shares.push_back({partition});
  for (BlockPtr& block : blocks) shares.at(block->partition()).input.push_back(std::move(block));
  return shares;
}

std::vector<Share> even_shares(const QueryContext& context, const OperatorStats& stats, Blocks blocks) {
  const size_t wanted = std::max(total_bytes(blocks) / (context.threads() * kTasksPerThread), kMinTaskBytes);
  std::vector<Share> shares;
  size_t bytes = 0;
  const auto add = [&](BlockPtr block) {
    if (shares.empty() || bytes >= wanted || shares.back().partition != block->partition()) {
      shares.push_back({block->partition()});
      bytes = 0;
    }
    bytes += block->bytes();
    shares.back().input.push_back(std::move(block));
  };
  for (BlockPtr& block : blocks) {
    const auto step =
        static_cast<RowIndex>((block->rows() * wanted / std::max<size_t>(block->bytes(), 1)) + 1);
    if (block->bytes() < 2 * wanted) {
      add(std::move(block));
      continue;
    }
    const Batch batch = std::exchange(block, nullptr)->load();
    for (RowIndex offset = 0; offset < batch.rows; offset += step)
      add(make_block(context, stats, slice_rows(batch, offset, std::min(step, batch.rows - offset))));
  }
  return shares;
}

/// Runs Python calls on shares whose last columns are the arguments. The columns before them are kept.
class PythonRun {
 public:
  PythonRun(QueryContext& context, OperatorStats& stats, Exprs calls, const Attributes& results)
      : context_(context), stats_(stats), calls_(std::move(calls)), settings_(*context.options().settings) {
    for (const ExprPtr& expr : calls_) {
      commands_.emplace_back(expr->as<PythonCall>()->function.command);
      arguments_.append_range(expr->as<PythonCall>()->arguments);
    }
    for (const Attribute& column : results) results_.push_back({column.name, column.type});
    const int64_t limit =
        std::atoll(settings_.text("spark.sql.execution.arrow.maxRecordsPerBatch", "10000").c_str());
    batch_rows_ = limit > 0 && limit < INT32_MAX ? static_cast<RowIndex>(limit) : INT32_MAX;
  }

  const Exprs& arguments() const { return arguments_; }

  /// If `row_for_row`, each input row gains the results; else the results are the rows.
  Stream run(Stream input, bool row_for_row) {
    const int32_t partitions = input.partitions;
    const bool sorted = input.sorted;
    Blocks blocks = materialize(context_, std::move(input), stats_);
    std::vector<Share> shares = calls_[0]->as<PythonCall>()->function.iterates()
                                    ? whole_partitions(std::move(blocks), partitions)
                                    : even_shares(context_, stats_, std::move(blocks));
    std::atomic<size_t> next = 0;
    TaskGroup tasks;
    std::vector<std::jthread> threads;
    while (threads.size() < std::min(shares.size(), context_.threads())) {
      threads.emplace_back([&] {
        const OperatorTimer timer(stats_);
        try {
          for (size_t index = next++; index < shares.size(); index = next++)
            run_share(shares[index], row_for_row, tasks);
        } catch (const std::exception&) {
          tasks.fail(std::current_exception());
        }
      });
    }
    threads.clear();
    tasks.wait();
    Blocks output;
    for (Share& share : shares) output.append_range(std::exchange(share.output, {}));
    Stream stream(block_source(context_, stats_, std::move(output)), stats_, partitions);
    stream.sorted = sorted;
    return stream;
  }

 private:
  /// Takes `count` rows off the front, or all if there are fewer.
  static std::vector<Batch> take_rows(std::deque<Batch>& queue, RowIndex count) {
    std::vector<Batch> taken;
    while (count > 0 && !queue.empty()) {
      Batch& front = queue.front();
      const RowIndex rows = std::min(count, front.rows);
      taken.push_back(slice_rows(front, 0, rows));
      count -= rows;
      front = slice_rows(front, rows, front.rows - rows);
      if (front.rows == 0) queue.pop_front();
    }
    return taken;
  }

  void run_share(Share& share, bool row_for_row, const TaskGroup& tasks) const {
    Schema schema;
    for (const ExprPtr& argument : arguments_)
      schema.push_back({str_cat('_', schema.size()), argument->type});
    const ArrowEncoder encoder(
        schema, {settings_.time_zone, settings_.flag("spark.sql.execution.arrow.useLargeVarTypes")});
    std::deque<Batch> unsent;
    std::deque<Batch> unanswered;
    size_t loaded = 0;
    size_t unsent_rows = 0;
    size_t unanswered_rows = 0;
    const auto next_input = [&] {
      while (unsent_rows < batch_rows_ && loaded < share.input.size()) {
        Batch batch = std::exchange(share.input[loaded++], nullptr)->load();
        const size_t kept = batch.columns.size() - arguments_.size();
        if (row_for_row) unanswered.push_back(first_columns(batch, kept));
        batch.columns.erase(batch.columns.begin(), batch.columns.begin() + static_cast<ptrdiff_t>(kept));
        unsent_rows += batch.rows;
        unanswered_rows += batch.rows;
        unsent.push_back(std::move(batch));
      }
      unsent_rows -= std::min<size_t>(unsent_rows, batch_rows_);
      return unsent.empty() ? std::string() : encoder.encode(take_rows(unsent, batch_rows_));
    };
    const auto take_output = [&](std::string_view stream) {
      for (Batch& batch : decode_arrow({&stream, 1}, results_).batches) {
        if (batch.rows == 0) continue;
        SKIFF_CHECK(batch.columns.size() == results_.size());
        for (size_t i = 0; i < results_.size(); ++i)
          SKIFF_CHECK(batch.columns[i]->type.same_shape(results_[i].type));
        if (row_for_row) {
          if (batch.rows > unanswered_rows)
            throw python_exception("The function gave more rows than it was given.");
          unanswered_rows -= batch.rows;
          batch.columns.insert_range(batch.columns.begin(),
                                     concatenate(take_rows(unanswered, batch.rows)).columns);
        }
        batch.partition = share.partition;
        share.output.push_back(make_block(context_, stats_, batch));
      }
    };
    const auto check = [&] {
      context_.throw_if_cancelled();
      if (tasks.stopped()) throw python_exception("Another task has failed.");
    };
    check();
    context_.options().python->run({describe_python_task(calls_, share.partition, settings_), commands_,
                                    next_input, take_output, check});
    if (row_for_row && (unanswered_rows > 0 || loaded < share.input.size()))
      throw python_exception("The function gave fewer rows than it was given.");
  }

  QueryContext& context_;
  OperatorStats& stats_;
  Exprs calls_;
  const SqlSettings& settings_;
  std::vector<std::string_view> commands_;
  Exprs arguments_;
  Schema results_;
  RowIndex batch_rows_;
};
}  // namespace

Stream python_columns_stream(QueryContext& context, OperatorStats& stats, const PythonColumns& node,
                             Stream input) {
  Exprs calls;
  Attributes results;
  for (const NamedExpr& named : node.calls) {
    calls.push_back(named.expr);
    results.push_back(named.column);
  }
  PythonRun run(context, stats, calls, results);
  add_columns(input, stats, run.arguments(), node.input->output);
  return run.run(std::move(input), true);
}

Stream python_rows_stream(QueryContext& context, OperatorStats& stats, const PythonRows& node, Stream input) {
  PythonRun run(context, stats, {node.call}, node.columns);
  add_projection(input, stats, run.arguments(), node.input->output);
  return run.run(std::move(input), false);
}
}  // namespace skiff
