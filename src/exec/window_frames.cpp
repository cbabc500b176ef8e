#include "exec/window_frames.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "eval/predicates.h"
#include "functions/function.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr RowIndex kStepRows = 4096;

/// Consecutive frames with one beginning, each longer than the one before, so that one state serves them all.
struct GrowingFrames {
  RowIndex first;  ///< Into the list of distinct frames.
  RowIndex count;
  const Vectors* seed = nullptr;  ///< The state of the first frame, if it is known.
};

/// Whether a state is small, and the same after it has been saved. Lists and sketches are not.
bool has_plain_state(const AggregateFunction& function) {
  return std::ranges::none_of(function.make_accumulator()->save(), [](const VectorPtr& column) {
    return column->physical == Physical::kList || column->type.is(TypeId::kBinary);
  });
}

/// A few long series would grow by a few rows a step. So each is cut up, with a saved state for every piece.
std::vector<GrowingFrames> cut_series(const std::vector<GrowingFrames>& series,
                                      std::span<const RowRange> frames,
                                      FunctionRef<FrameFeeder()> make_feeder, std::deque<Vectors>& seeds) {
  constexpr RowIndex kPieceFrames = 251;  // A power of two would put all pieces in one set of the cache.
  std::vector<GrowingFrames> pieces;
  for (const GrowingFrames& whole : series) {
    pieces.push_back({whole.first, std::min(whole.count, kPieceFrames), whole.seed});
    if (whole.count <= kPieceFrames) continue;
    FrameFeeder feeder = make_feeder();
    if (whole.seed != nullptr) feeder.restore(*whole.seed, 0);
    RowIndex fed = whole.seed != nullptr ? frames[whole.first].end : frames[whole.first].begin;
    for (RowIndex done = kPieceFrames; done < whole.count; done += kPieceFrames) {
      const RowIndex end = frames[whole.first + done].end;
      feeder.add({std::exchange(fed, end), end}, 0);
      pieces.push_back({whole.first + done, std::min(whole.count - done, kPieceFrames),
                        &seeds.emplace_back(feeder.save())});
    }
  }
  return pieces;
}
}  // namespace

FrameFeeder::FrameFeeder(const QueryContext& context, const WindowCall& call, WindowReader& reader,
                         RowIndex groups)
    : context_(context),
      call_(call),
      reader_(reader),
      accumulator_(call.aggregate->make_accumulator()),
      groups_(groups),
      rows_{0, Buffer::of<RowIndex>(kStepRows)},
      ids_(kStepRows) {
  accumulator_->resize(groups);
}

void FrameFeeder::add(RowRange rows, RowIndex group) {
  while (rows.begin < rows.end) {
    if (rows.begin - first_ >= arguments_.rows) read_from(rows.begin);
    const RowIndex begin = rows.begin - first_;
    const RowIndex count = std::min({rows.size(), arguments_.rows - begin, kStepRows - rows_.size});
    RowIndex* __restrict chosen = rows_.rows.as<RowIndex>();
    const RowIndex before = rows_.size;
    if (const uint8_t* included = included_.as()) {
      for (RowIndex row = begin; row < begin + count; ++row) {
        if (included[row] != 0) chosen[rows_.size++] = row;
      }
    } else {
      std::iota(chosen + before, chosen + before + count, begin);
      rows_.size += count;
    }
    std::fill(ids_.begin() + before, ids_.begin() + rows_.size, group);
    rows.begin += count;
    if (rows_.size == kStepRows) flush();
  }
}

void FrameFeeder::restore(const Vectors& state, RowIndex group) {
  accumulator_->merge(state, {&group, 1, groups_});
}

Vectors FrameFeeder::save() {
  flush();
  Vectors state = std::exchange(accumulator_, call_.aggregate->make_accumulator())->save();
  accumulator_->resize(groups_);
  restore(state, 0);
  return state;
}

VectorPtr FrameFeeder::finish(RowIndex count) {
  flush();
  return accumulator_->finish(count);
}

void FrameFeeder::read_from(RowIndex row) {
  flush();
  const WindowReader::Piece& piece = reader_.at(row);
  arguments_ = piece.values;
  first_ = piece.first;
  if (call_.filter) included_ = true_flags(*arguments_.columns.back());
  arguments_.columns.resize(call_.arguments.size());
}

void FrameFeeder::flush() {
  context_.throw_if_cancelled();
  if (rows_.size > 0)
    accumulator_->add(select_rows(arguments_, rows_).columns, {ids_.data(), rows_.size, groups_});
  rows_.size = 0;
}

Exprs fed_exprs(const WindowCall& call) {
  Exprs exprs = call.arguments;
  if (call.filter) exprs.push_back(call.filter);
  return exprs;
}

// Each series of growing frames is a group. All series of a batch grow by one frame at a time, together.
VectorPtr aggregate_frames(const QueryContext& context, const WindowCall& call, const WindowRows& rows,
                           std::span<const RowRange> frames, const FrameSeed& seed) {
  constexpr size_t kFewSeries = 32;
  const auto row_count = static_cast<RowIndex>(frames.size());
  if (seed.result) return make_constant(flatten(seed.result), row_count);
  std::vector<RowRange> distinct;
  std::vector<GrowingFrames> series;
  const Buffer codes = Buffer::of<RowIndex>(row_count);
  for (RowIndex row = 0; row < row_count; ++row) {
    const RowRange frame = frames[row];
    if (distinct.empty() || frame != distinct.back()) {
      const bool grows =
          !distinct.empty() && frame.begin == distinct.back().begin && frame.end > distinct.back().end;
      if (!grows) series.push_back({static_cast<RowIndex>(distinct.size()), 0});
      ++series.back().count;
      distinct.push_back(frame);
    }
    codes.as<RowIndex>()[row] = static_cast<RowIndex>(distinct.size() - 1);
  }
  if (!seed.state.empty()) series[0].seed = &seed.state;
  WindowReader reader(rows, fed_exprs(call));
  std::deque<Vectors> seeds;
  const RowIndex longest = std::ranges::max(series, {}, &GrowingFrames::count).count;
  if (distinct.size() < longest * kFewSeries && has_plain_state(*call.aggregate))
    series = cut_series(series, distinct, [&] { return FrameFeeder(context, call, reader, 1); }, seeds);
  // The longest come first, so that those still growing are always the first groups.
  std::ranges::stable_sort(series, std::greater(), &GrowingFrames::count);

  const Type& type = call.aggregate->type;
  std::vector<VectorPtr> results;
  std::vector<RowIndex> result_of_frame(distinct.size());
  RowIndex done = 0;
  for (size_t first = 0; first < series.size(); first += kStepRows) {
    const auto some = std::span(series).subspan(first, std::min<size_t>(kStepRows, series.size() - first));
    auto active = static_cast<RowIndex>(some.size());
    FrameFeeder feeder(context, call, reader, active);
    std::vector<VectorPtr> steps;
    for (RowIndex step = 0; step < some[0].count; ++step) {
      while (some[active - 1].count <= step) --active;
      for (RowIndex group = 0; group < active; ++group) {
        const RowIndex frame = some[group].first + step;
        if (step == 0 && some[group].seed != nullptr) {
          feeder.restore(*some[group].seed, group);
        } else {
          feeder.add({step == 0 ? distinct[frame].begin : distinct[frame - 1].end, distinct[frame].end},
                     group);
        }
        result_of_frame[frame] = done++;
      }
      steps.push_back(feeder.finish(active));
      if (steps.size() == kStepRows || step + 1 == some[0].count)
        results.push_back(concatenate(type, std::exchange(steps, {})));
    }
  }
  for (RowIndex& code : std::span(codes.as<RowIndex>(), row_count)) code = result_of_frame[code];
  return make_dictionary(concatenate(type, results), codes, row_count);
}
}  // namespace skiff
