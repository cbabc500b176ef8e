#include "exec/long_partition.h"

#include "exec/ranges.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
class LongPartition {
 public:
  /// On the driver thread, which does the passes that cannot be shared, so that they hold up no other query.
  LongPartition(QueryContext& context, OperatorStats& stats, std::shared_ptr<const WindowLayout> layout,
                Blocks sorted)
      : layout_(std::move(layout)), all_(std::move(sorted)) {
    constexpr size_t kStretchBatches = 8;
    const size_t rows = context.options().force_spill ? 4 : context.options().batch_rows * kStretchBatches;
    RowIndex next = 0;
    for (Blocks& run : cut_into_runs(all_.blocks, rows, context.task_bytes() / 8)) {
      const RowIndex first = std::exchange(next, next + static_cast<RowIndex>(total_rows(run)));
      stretches_.push_back({{first, next}, std::move(run)});
    }
    for (const WindowCall& call : layout_->calls) {
      const auto counts = std::make_shared<PresentCounts>();
      for (Stretch& stretch : stretches_) stretch.starts.push_back({.counts = counts});
      call.aggregate ? seed_frames(context, stats, call) : pass_carry(call);
    }
  }

  size_t stretch_count() const { return stretches_.size(); }

  Batch compute(size_t index, Reservation& memory) {
    Stretch& stretch = stretches_[index];
    return at_hand(load_together(stretch.blocks, memory), stretch.rows.begin)
        .output(std::move(stretch.starts));
  }

 private:
  struct Stretch {
    RowRange rows;
    Blocks blocks;
    std::vector<CallStart> starts{};
  };

  WindowStretch at_hand(Batch batch, RowIndex first) const {
    return {*layout_, {layout_->names, std::move(batch), first, &all_}};
  }

  void pass_carry(const WindowCall& call) {
    const WantedColumns wanted = columns_for(*layout_, call);
    CallStart start = stretches_[0].starts.back();
    for (Stretch& stretch : stretches_) {
      layout_->context.throw_if_cancelled();
      stretch.starts.back().carry = start.carry;
      std::vector<Batch> batches;
      for (const BlockPtr& block : stretch.blocks) batches.push_back(block->load(wanted));
      at_hand(concatenate(batches), stretch.rows.begin).compute(call, start);
      if (!start.carry.has_value()) return;
    }
  }

  /// Frames that are wider than their stretch mostly grow out of one another.
  void seed_frames(QueryContext& context, OperatorStats& stats, const WindowCall& call) {
    const WantedColumns wanted = columns_for(*layout_, call);
    const auto frame_of = [&](RowIndex row) {
      const size_t block = all_.block_of(row);
      const Batch one = slice_rows(all_.blocks[block]->load(wanted), row - all_.first_rows[block], 1);
      return at_hand(one, row).frames(call)[0];
    };
    std::vector<std::pair<RowRange, RowRange>> outermost(stretches_.size());
    context.parallel_for(stretches_.size(), stats, [&](size_t i) {
      outermost[i] = {frame_of(stretches_[i].rows.begin), frame_of(stretches_[i].rows.end - 1)};
    });

    const OperatorTimer timer(stats);
    WindowReader reader({layout_->names, {}, 0, &all_}, fed_exprs(call));
    std::optional<FrameFeeder> feeder;
    RowRange fed{};
    VectorPtr result;  // Of the rows fed, if it is known.
    for (size_t i = 0; i < stretches_.size(); ++i) {
      const auto [first, last] = outermost[i];
      if (first.size() < stretches_[i].rows.size()) continue;
      if (!feeder || first.begin != fed.begin || first.end < fed.end) {
        feeder.emplace(context, call, reader, 1);
        fed = {first.begin, first.begin};
      }
      if (fed != first) result = nullptr;
      feeder->add({std::exchange(fed, first).end, first.end}, 0);
      if (first == last && !result) result = feeder->finish(1);
      stretches_[i].starts.back().seed =
          first == last ? FrameSeed{{}, result} : FrameSeed{feeder->save(), nullptr};
    }
  }

  std::shared_ptr<const WindowLayout> layout_;
  SortedBlocks all_;
  std::vector<Stretch> stretches_;
};
}  // namespace

Stream long_partition_stream(QueryContext& context, OperatorStats& stats,
                             std::shared_ptr<const WindowLayout> layout, Blocks blocks) {
  const auto rows = static_cast<double>(total_rows(blocks));
  if (!layout->order.orders().empty()) {
    std::vector<Blocks> whole;
    whole.push_back(std::move(blocks));
    blocks = materialize(context, sorted_stream(context, stats, std::move(whole), layout->order), stats);
  }
  const auto partition =
      std::make_shared<LongPartition>(context, stats, std::move(layout), std::move(blocks));
  return {computed_source(context, stats, partition->stretch_count(), rows,
                          std::bind_front(&LongPartition::compute, partition)),
          stats};
}
}  // namespace skiff
