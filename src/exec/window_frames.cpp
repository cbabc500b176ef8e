#include "exec/window_frames.h"

#include <algorithm>
#include <utility>

#include "eval/evaluator.h"
#include "functions/aggregate/accumulator.h"
#include "functions/function.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr RowIndex kStepRows = 4096;

enum class Edge : uint8_t { kBegin, kEnd };

std::vector<RowIndex> find_edges(const FrameBound& bound, Edge edge, const WindowInput& input,
                                 const Batch& rows, const Attributes& names, SortOrder order) {
  const Batch range = bound.kind == FrameBound::Kind::kRange
                          ? Evaluator({bound.key, bound.boundary}, names).evaluate(rows)
                          : Batch{};
  const auto edge_of = [edge](RowRange rows_of) {
    return edge == Edge::kBegin ? rows_of.begin : rows_of.end;
  };
  const int past = edge == Edge::kEnd ? 1 : 0;
  std::vector<RowIndex> edges(input.rows());
  for (RowIndex row = 0; row < input.rows(); ++row) {
    const RowRange partition = input.partitions[row];
    switch (bound.kind) {
      case FrameBound::Kind::kUnbounded:
        edges[row] = edge_of(partition);
        break;
      case FrameBound::Kind::kPeers:
        edges[row] = edge_of(input.peers[row]);
        break;
      case FrameBound::Kind::kRows:
        edges[row] = static_cast<RowIndex>(
            std::clamp<Int128>(Int128{bound.rows} + row + past, partition.begin, partition.end));
        break;
      case FrameBound::Kind::kRange:
        RowIndex at = row == partition.begin ? row : edges[row - 1];
        while (at < partition.end &&
               compare_in_order(*range.columns[0], at, *range.columns[1], row, order) < past)
          ++at;
        edges[row] = at;
    }
  }
  return edges;
}

/// Feeds chosen rows of the arguments to an accumulator, a batch at a time.
class FrameFeeder {
 public:
  FrameFeeder(const AggregateFunction& function, const WindowInput& input, const Buffer& included,
              RowIndex groups, FunctionRef<void()> check_cancelled)
      : accumulator_(function.make_accumulator()),
        arguments_{{input.arguments.begin(), input.arguments.end()}, input.rows()},
        included_(included.as()),
        groups_(groups),
        check_cancelled_(check_cancelled) {
    accumulator_->resize(groups);
  }

  void add(RowRange rows, RowIndex group) {
    for (RowIndex row = rows.begin; row < rows.end; ++row) {
      if (included_ != nullptr && included_[row] == 0) continue;
      rows_.rows.as<RowIndex>()[rows_.size] = row;
      ids_[rows_.size++] = group;
      if (rows_.size == kStepRows) flush();
    }
  }

  VectorPtr finish(RowIndex count) {
    flush();
    return accumulator_->finish(count);
  }

 private:
  void flush() {
    check_cancelled_();
    if (rows_.size > 0)
      accumulator_->add(select_rows(arguments_, rows_).columns, {ids_.data(), rows_.size, groups_});
    rows_.size = 0;
  }

  std::unique_ptr<Accumulator> accumulator_;
  Batch arguments_;
  const uint8_t* included_;
  RowIndex groups_;
  FunctionRef<void()> check_cancelled_;
  Selection rows_{0, Buffer::of<RowIndex>(kStepRows)};
  std::vector<RowIndex> ids_ = std::vector<RowIndex>(kStepRows);
};

/// Consecutive frames with one beginning, each longer than the one before, so that one state serves them all.
struct GrowingFrames {
  RowIndex first;  ///< Into the list of distinct frames.
  RowIndex count;
};
}  // namespace

std::vector<RowRange> find_frames(const WindowCall& call, const WindowInput& input, const Batch& rows,
                                  const Attributes& names, SortOrder order) {
  const std::vector<RowIndex> begins = find_edges(call.lower, Edge::kBegin, input, rows, names, order);
  const std::vector<RowIndex> ends = find_edges(call.upper, Edge::kEnd, input, rows, names, order);
  std::vector<RowRange> frames(input.rows());
  for (RowIndex row = 0; row < input.rows(); ++row)
    frames[row] = {begins[row], std::max(begins[row], ends[row])};
  return frames;
}

// Each series of growing frames is a group. All series of a batch grow by one frame at a time, together.
VectorPtr aggregate_frames(const AggregateFunction& function, const WindowInput& input,
                           const Buffer& included, FunctionRef<void()> check_cancelled) {
  std::vector<RowRange> distinct;
  std::vector<GrowingFrames> series;
  const Buffer codes = Buffer::of<RowIndex>(input.rows());
  for (RowIndex row = 0; row < input.rows(); ++row) {
    const RowRange frame = input.frames[row];
    if (distinct.empty() || frame != distinct.back()) {
      const bool grows =
          !distinct.empty() && frame.begin == distinct.back().begin && frame.end > distinct.back().end;
      if (!grows) series.push_back({static_cast<RowIndex>(distinct.size()), 0});
      ++series.back().count;
      distinct.push_back(frame);
    }
    codes.as<RowIndex>()[row] = static_cast<RowIndex>(distinct.size() - 1);
  }
  // The longest come first, so that those still growing are always the first groups.
  std::ranges::stable_sort(series, std::greater(), &GrowingFrames::count);

  std::vector<VectorPtr> results;
  std::vector<RowIndex> result_of_frame(distinct.size());
  RowIndex done = 0;
  for (size_t first = 0; first < series.size(); first += kStepRows) {
    const auto some = std::span(series).subspan(first, std::min<size_t>(kStepRows, series.size() - first));
    auto active = static_cast<RowIndex>(some.size());
    FrameFeeder feeder(function, input, included, active, check_cancelled);
    std::vector<VectorPtr> steps;
    for (RowIndex step = 0; step < some[0].count; ++step) {
      while (some[active - 1].count <= step) --active;
      for (RowIndex group = 0; group < active; ++group) {
        const RowIndex frame = some[group].first + step;
        feeder.add({step == 0 ? distinct[frame].begin : distinct[frame - 1].end, distinct[frame].end}, group);
        result_of_frame[frame] = done++;
      }
      steps.push_back(feeder.finish(active));
      if (steps.size() == kStepRows || step + 1 == some[0].count)
        results.push_back(concatenate(function.type, std::exchange(steps, {})));
    }
  }
  for (RowIndex& code : std::span(codes.as<RowIndex>(), input.rows())) code = result_of_frame[code];
  return make_dictionary(concatenate(function.type, results), codes, input.rows());
}
}  // namespace skiff
