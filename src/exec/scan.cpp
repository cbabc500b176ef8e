#include "exec/scan.h"

#include <algorithm>
#include <map>

#include "eval/evaluator.h"
#include "eval/predicates.h"
#include "exec/pruning.h"
#include "exec/read_ahead.h"
#include "plan/expressions.h"
#include "plan/scan_hints.h"
#include "vector/builder.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
/// A condition, or else a runtime filter.
struct ScanFilter {
  std::vector<size_t> columns;
  ExprPtr condition;
  std::shared_ptr<const ValueTest> values;
  bool can_raise = false;
};

struct ScanPlan {
  Attributes columns;
  std::vector<ScanFilter> filters;
  std::vector<int> uses;  ///< For each column: its filters, and one more if it is wanted.
  RowIndex batch_rows = 0;
  std::shared_ptr<const TableScan> scan;
  std::unique_ptr<ReadAhead> ahead;  ///< Null unless the rows come over a network.
};

/// One task's use of a filter, with what it has measured lately.
class MeasuredFilter {
 public:
  MeasuredFilter(const ScanFilter& filter, const Attributes& columns) : filter_(&filter) {
    if (filter.condition) evaluator_ = std::make_unique<Evaluator>(Exprs{filter.condition}, columns);
  }

  const std::vector<size_t>& columns() const { return filter_->columns; }

  /// A runtime filter that drops few rows sits out, but for a trial now and then.
  bool takes_turn() {
    return evaluator_ || rows_ < kTrialRows || kept_ < rows_ * kUselessShare || ++skipped_ % kTrialEvery == 0;
  }

  Selection apply(const Batch& batch) {
    const int64_t start = now_nanos();
    Selection kept = evaluator_
                         ? evaluator_->select(batch)
                         : flagged_rows(filter_->values->test(batch.columns[columns()[0]]), batch.rows);
    nanos_ = (nanos_ * kDecay) + static_cast<double>(now_nanos() - start);
    rows_ = (rows_ * kDecay) + batch.rows;
    kept_ = (kept_ * kDecay) + kept.size;
    return kept;
  }

  /// The cost of each row that it drops.
  double rank() const {
    if (filter_->can_raise) return std::numeric_limits<double>::infinity();
    return (nanos_ + (rows_ * kDecodeNanos * static_cast<double>(columns().size()))) / (rows_ - kept_ + 1);
  }

 private:
  static constexpr double kDecay = 0.95;
  static constexpr double kDecodeNanos = 1;
  static constexpr double kTrialRows = 1000;
  static constexpr double kUselessShare = 0.8;
  static constexpr int kTrialEvery = 32;

  const ScanFilter* filter_;
  std::unique_ptr<Evaluator> evaluator_;
  double nanos_ = 0;
  double rows_ = 0;
  double kept_ = 0;
  int64_t skipped_ = 0;
};

class ScanReader final : public MorselReader {
 public:
  explicit ScanReader(std::shared_ptr<const ScanPlan> plan)
      : plan_(std::move(plan)), window_rows_(plan_->batch_rows) {
    for (const ScanFilter& filter : plan_->filters) filters_.emplace_back(filter, plan_->columns);
    for (const Attribute& column : plan_->columns)
      placeholders_.push_back(constant_of(Value(column.type), 1)->base);
  }

  void open(size_t morsel) override {
    split_ = nullptr;
    if (plan_->ahead) {
      arrival_ = plan_->ahead->take(morsel);
    } else {
      split_ = plan_->scan->open(morsel);
    }
    partition_ = plan_->scan->partition_of(morsel);
    std::ranges::stable_sort(filters_, {}, &MeasuredFilter::rank);
  }

  bool park(const Scheduler::Job& resume) override {
    if (!arrival_.valid()) return false;
    plan_->ahead->post_after(arrival_, resume);
    return true;
  }

  bool next(Batch& out) override {
    if (plan_->ahead && !has_arrived()) return true;
    const RowIndex window = split_->next_window(window_rows_);
    if (window == 0) return false;
    out = {std::vector<VectorPtr>(plan_->columns.size()), window, partition_};
    Selection rows{window};
    uses_ = plan_->uses;
    for (MeasuredFilter& filter : filters_) {
      if (out.rows > 0) apply(filter, rows, out);
    }
    for (size_t column = 0; column < out.columns.size() && out.rows > 0; ++column) {
      if (uses_[column] == 0) out.columns[column] = make_constant(placeholders_[column], out.rows);
      if (!out.columns[column]) out.columns[column] = split_->read(column, rows);
    }
    // Where few rows survive, a longer window spreads the cost of each batch downstream.
    if (out.rows < plan_->batch_rows / 4)
      window_rows_ = std::min(window_rows_ * 2, plan_->batch_rows * kLongestWindowBatches);
    if (out.rows > plan_->batch_rows) window_rows_ = std::max(window_rows_ / 2, plan_->batch_rows);
    return true;
  }

 private:
  static constexpr RowIndex kLongestWindowBatches = 4;

  bool has_arrived() {
    if (arrival_.valid()) {
      if (arrival_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
      split_ = std::exchange(arrival_, {}).get();
    }
    arrival_ = ReadAhead::refill(split_);
    return !arrival_.valid();
  }

  /// Narrows `rows`, which are the window's, and the columns read so far.
  void apply(MeasuredFilter& filter, Selection& rows, Batch& batch) {
    Selection kept{batch.rows};
    if (filter.takes_turn()) {
      for (const size_t column : filter.columns()) {
        if (!batch.columns[column]) batch.columns[column] = split_->read(column, rows);
      }
      kept = filter.apply(batch);
    }
    for (const size_t column : filter.columns()) {
      if (--uses_[column] == 0) batch.columns[column] = nullptr;
    }
    if (kept.size == batch.rows) return;
    batch.rows = kept.size;
    for (VectorPtr& column : batch.columns) {
      if (column) column = select_rows(column, kept);
    }
    if (!rows.is_prefix()) {
      Buffer composed = Buffer::of<RowIndex>(kept.size);
      simd::gather(rows.rows.as<RowIndex>(), kept.rows.as<RowIndex>(), kept.size, composed.as<RowIndex>());
      kept.rows = std::move(composed);
    }
    rows = std::move(kept);
  }

  std::shared_ptr<const ScanPlan> plan_;
  std::vector<MeasuredFilter> filters_;
  std::vector<VectorPtr> placeholders_;
  std::shared_ptr<SplitReader> split_;
  ReadAhead::Arrival arrival_;
  int32_t partition_ = 0;
  RowIndex window_rows_;
  std::vector<int> uses_;
};

/// Safe conditions on the same one column become one filter, so that a dictionary is tested once.
std::vector<ScanFilter> scan_filters(const ScanRequest& request) {
  std::unordered_map<ColumnId, size_t> positions;
  for (const Attribute& column : request.scan.columns) positions.emplace(column.id, positions.size());
  std::vector<ScanFilter> filters;
  for (const ExprPtr& condition : request.conditions) {
    ScanFilter filter{{}, condition, nullptr, can_raise(condition)};
    for (const Attribute& column : free_columns(condition)) filter.columns.push_back(positions.at(column.id));
    const auto twin = std::ranges::find_if(filters, [&](const ScanFilter& other) {
      return !filter.can_raise && !other.can_raise && filter.columns.size() == 1 &&
             other.columns == filter.columns;
    });
    if (twin == filters.end()) {
      filters.push_back(std::move(filter));
    } else {
      twin->condition = make_and({twin->condition, condition});
    }
  }
  for (const RuntimeFilter& filter : request.runtime_filters) {
    if (const auto found = positions.find(filter.column); found != positions.end())
      filters.push_back({{found->second}, nullptr, filter.values});
  }
  return filters;
}

ScanColumn scan_column(const Scan& scan, size_t column, const std::vector<ScanFilter>& filters) {
  std::vector<ScanFilter> own;
  std::ranges::copy_if(filters, std::back_inserter(own),
                       [&](const ScanFilter& filter) { return filter.columns == std::vector{column}; });
  ScanColumn result{scan.ordinals[column], scan.columns[column].type};
  if (own.empty()) return result;
  result.may_match = [own](const ColumnStatistics& statistics) {
    return std::ranges::all_of(own, [&](const ScanFilter& filter) {
      return filter.values ? filter.values->may_match(statistics)
                           : may_be_true(*filter.condition, statistics);
    });
  };
  for (const ScanFilter& filter : own) {
    if (auto values = filter.condition ? sought_values(*filter.condition) : std::nullopt)
      result.may_match = SoughtValues{std::move(result.may_match), std::move(*values)};
  }
  return result;
}
}  // namespace

std::shared_ptr<const TableScan> open_scan(const ScanRequest& request) {
  const std::vector<ScanFilter> filters = scan_filters(request);
  std::vector<ScanColumn> columns;
  for (size_t column = 0; column < request.scan.columns.size(); ++column)
    columns.push_back(scan_column(request.scan, column, filters));
  return {request.scan.table->scan(std::move(columns)).release(),
          [table = request.scan.table](const TableScan* done) { delete done; }};
}

Stream scan_stream(QueryContext& context, OperatorStats& stats, const ScanRequest& request) {
  const Scan& scan = request.scan;
  const auto plan = std::make_shared<ScanPlan>(scan.columns, scan_filters(request));
  plan->batch_rows = context.options().batch_rows;
  for (const Attribute& column : scan.columns)
    plan->uses.push_back(request.wanted.contains(column.id) ? 1 : 0);
  for (const ScanFilter& filter : plan->filters) {
    for (const size_t column : filter.columns) ++plan->uses[column];
  }
  const OperatorTimer timer(stats);
  plan->scan = open_scan(request);
  if (auto distant = std::dynamic_pointer_cast<const DistantScan>(plan->scan);
      distant && distant->most_ahead() > 0)
    plan->ahead = std::make_unique<ReadAhead>(context, stats, std::move(distant));
  Source source{plan->scan->split_count(), scan.table->row_count(),
                [plan] { return std::make_unique<ScanReader>(plan); }};
  return {std::move(source), stats, std::max(plan->scan->partition_count(), 1)};
}
}  // namespace skiff
