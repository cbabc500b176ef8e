#include "exec/top_k.h"

#include <algorithm>

#include "eval/predicates.h"
#include "exec/materialize.h"
#include "vector/builder.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
struct BestRows {
  TopKThreshold& threshold;
  std::mutex mutex{};
  Blocks blocks{};
};

/// Keeps a task's first `limit` rows, and drops at once those that sort after the last of them.
class TopKSink final : public Sink {
 public:
  TopKSink(QueryContext& context, OperatorStats& stats, const RowOrder& order, RowIndex limit,
           BestRows& result)
      : context_(context),
        stats_(stats),
        order_(order),
        limit_(limit),
        result_(result),
        memory_(stats.pool) {}

  void consume(Batch batch, size_t /*morsel*/) override {
    const Selection hopeful = flagged_rows(result_.threshold.test(order_.keys_of(batch)[0]), batch.rows);
    if (hopeful.size == 0) return;
    for_each_slice(select_rows(batch, hopeful), context_.batch_bytes(), [&](Batch slice, size_t) {
      keep(std::move(slice));
      if (rows_ >= size_t{limit_} * 2) truncate();
      if (bytes_ > context_.task_bytes() / 2) finish();
    });
  }

  void finish() override {
    if (kept_.empty()) return;
    truncate();
    BlockMaker maker(context_, stats_);
    maker.add(std::exchange(kept_, {})[0]);
    rows_ = bytes_ = 0;
    const Blocks blocks = maker.take();
    const std::scoped_lock lock(result_.mutex);
    result_.blocks.append_range(blocks);
  }

 private:
  void keep(Batch batch) {
    for (VectorPtr& column : batch.columns) column = compact(column);
    rows_ += batch.rows;
    bytes_ += byte_size(batch);
    memory_.resize(bytes_);
    kept_.push_back(std::move(batch));
  }

  void truncate() {
    const Batch all = order_.sorted(concatenate(std::exchange(kept_, {})));
    rows_ = bytes_ = 0;
    keep(slice_rows(all, 0, std::min(limit_, all.rows)));
    if (rows_ == limit_) result_.threshold.tighten(order_.prefixes(kept_[0]).back());
  }

  QueryContext& context_;
  OperatorStats& stats_;
  const RowOrder& order_;
  RowIndex limit_;
  BestRows& result_;
  Reservation memory_;
  std::vector<Batch> kept_;
  size_t rows_ = 0;
  size_t bytes_ = 0;
};
}  // namespace

Buffer TopKThreshold::test(const VectorPtr& values) const {
  Buffer flags(values->size);
  std::ranges::transform(sort_prefixes(*values, order_), flags.as(),
                         [last = prefix_.load()](uint64_t prefix) { return prefix <= last; });
  return flags;
}

bool TopKThreshold::may_match(const ColumnStatistics& statistics) const {
  const Value& best = order_.ascending ? statistics.min : statistics.max;
  if (best.is_null() || (statistics.may_have_nulls && order_.nulls_first)) return true;
  return test(constant_of(best, 1)).as()[0] != 0;
}

void TopKThreshold::tighten(uint64_t prefix) {
  for (uint64_t last = prefix_; prefix < last && !prefix_.compare_exchange_weak(last, prefix);) {
  }
}

Blocks top_rows(QueryContext& context, OperatorStats& stats, Stream input, const RowOrder& order,
                RowIndex limit, TopKThreshold& threshold) {
  BestRows best{threshold};
  run_stream(context, std::move(input), stats,
             [&] { return std::make_unique<TopKSink>(context, stats, order, limit, best); });
  return std::move(best.blocks);
}
}  // namespace skiff
