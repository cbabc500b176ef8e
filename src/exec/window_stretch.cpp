#include "exec/window_stretch.h"

#include <algorithm>

#include "functions/function.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// Sets `starts[row]` where a key differs from the row before's.
void flag_changes(std::span<const VectorPtr> keys, std::vector<uint8_t>& starts) {
  for (const VectorPtr& key : keys) {
    const VectorPtr flat = flatten(key);
    if (is_integer(flat->physical) && !flat->validity) {
      dispatch_integer(flat->physical, [&]<class T>() {
        const T* slots = flat->data<T>();
        for (size_t row = 1; row < starts.size(); ++row)
          starts[row] |= static_cast<uint8_t>(slots[row] != slots[row - 1]);
      });
      continue;
    }
    for (RowIndex row = 1; row < flat->size; ++row)
      starts[row] = starts[row] != 0 || compare_rows(*flat, row, *flat, row - 1) != 0;
  }
}

/// For each row, the run that it is in, with the rows numbered from `first`.
std::vector<RowRange> runs_of(const std::vector<uint8_t>& starts, RowIndex first) {
  std::vector<RowRange> runs(starts.size());
  for (RowIndex begin = 0, end = 1; begin < runs.size(); begin = end++) {
    while (end < runs.size() && starts[end] == 0) ++end;
    std::fill(runs.begin() + begin, runs.begin() + end, RowRange{first + begin, first + end});
  }
  return runs;
}

Exprs order_keys(const WindowLayout& layout) {
  Exprs keys;
  for (const size_t position : layout.order.positions()) keys.push_back(make_column(layout.names[position]));
  return keys;
}
}  // namespace

WindowStretch::WindowStretch(const WindowLayout& layout, WindowRows rows)
    : layout_(layout), rows_(std::move(rows)), starts_(rows_.batch.rows) {
  if (rows_.all != nullptr) {
    partitions_.assign(rows_.batch.rows, {0, rows_.end_of_all()});
    return;
  }
  flag_changes(layout.partition.keys_of(rows_.batch), starts_);
  partitions_ = runs_of(starts_, 0);
}

std::span<const RowRange> WindowStretch::peers() {
  if (!peers_.empty()) return peers_;
  if (layout_.order.orders().empty()) return partitions_;
  flag_changes(layout_.order.keys_of(rows_.batch), starts_);
  peers_ = runs_of(starts_, rows_.first);
  if (rows_.all == nullptr) return peers_;

  // The first and the last ties may reach beyond the stretch.
  WindowReader reader(rows_, order_keys(layout_));
  const auto ties = [&](RowIndex row, RowIndex at_hand) {
    const WindowReader::Piece& piece = reader.at(row);
    return std::ranges::equal(piece.values.columns, reader.own().values.columns,
                              [&](const auto& key, const auto& own) {
                                return compare_rows(*key, row - piece.first, *own, at_hand) == 0;
                              });
  };
  const RowIndex end = reader.own().end();
  const RowIndex first_tie =
      first_row_where({0, rows_.first}, rows_.first, [&](RowIndex row) { return ties(row, 0); });
  const RowIndex end_of_ties = first_row_where(
      {end, rows_.end_of_all()}, end, [&](RowIndex row) { return !ties(row, rows_.batch.rows - 1); });
  for (RowRange& range : peers_) {
    if (range.begin == rows_.first) range.begin = first_tie;
    if (range.end == end) range.end = end_of_ties;
  }
  return peers_;
}

std::vector<RowIndex> WindowStretch::find_edges(const FrameBound& bound, bool is_end) {
  const int past = is_end ? 1 : 0;
  std::vector<RowIndex> edges(rows_.batch.rows);
  if (bound.kind == FrameBound::Kind::kRows) {
    for (RowIndex row = 0; row < edges.size(); ++row) {
      edges[row] = static_cast<RowIndex>(std::clamp<Int128>(Int128{bound.rows} + rows_.first + row + past,
                                                            partitions_[row].begin, partitions_[row].end));
    }
  } else if (bound.kind == FrameBound::Kind::kRange) {
    WindowReader keys(rows_, {bound.key});
    const VectorPtr boundaries = Evaluator({bound.boundary}, rows_.names).evaluate(rows_.batch).columns[0];
    for (RowIndex row = 0; row < edges.size(); ++row) {
      const auto is_beyond = [&](RowIndex other) {
        const WindowReader::Piece& piece = keys.at(other);
        return compare_in_order(*piece.values.columns[0], other - piece.first, *boundaries, row,
                                layout_.order.orders()[0]) >= past;
      };
      const bool goes_on = row > 0 && partitions_[row] == partitions_[row - 1];
      edges[row] = goes_on
                       ? first_row_where({edges[row - 1], partitions_[row].end}, edges[row - 1], is_beyond)
                       : first_row_where(partitions_[row], rows_.first + row, is_beyond);
    }
  } else {
    std::ranges::transform(bound.kind == FrameBound::Kind::kPeers ? peers() : partitions_, edges.begin(),
                           is_end ? &RowRange::end : &RowRange::begin);
  }
  return edges;
}

std::vector<RowRange> WindowStretch::frames(const WindowCall& call) {
  std::vector<RowRange> frames(rows_.batch.rows);
  std::ranges::transform(find_edges(call.lower, false), find_edges(call.upper, true), frames.begin(),
                         [](RowIndex begin, RowIndex end) { return RowRange{begin, std::max(begin, end)}; });
  return frames;
}

VectorPtr WindowStretch::compute(const WindowCall& call, CallStart& start) {
  if (call.aggregate) return aggregate_frames(layout_.context, call, rows_, frames(call), start.seed);
  WindowReader reader(rows_, call.arguments);
  ArgumentValues values(rows_, reader, start.counts.get());
  const std::vector<RowRange> own_frames = call.function->uses_frame ? frames(call) : std::vector<RowRange>();
  return call.function->kernel(
      {rows_.first, reader.own().values.columns, partitions_, peers(), own_frames, values, start.carry});
}

Batch WindowStretch::output(std::vector<CallStart> starts) {
  Batch out = first_columns(rows_.batch, layout_.own_columns);
  out.partition = 0;
  for (size_t i = 0; i < starts.size(); ++i) out.columns.push_back(compute(layout_.calls[i], starts[i]));
  return out;
}

WantedColumns columns_for(const WindowLayout& layout, const WindowCall& call) {
  Exprs exprs = order_keys(layout);
  exprs.append_range(fed_exprs(call));
  for (const FrameBound& bound : {call.lower, call.upper}) {
    if (bound.kind == FrameBound::Kind::kRange) exprs.append_range(Exprs{bound.key, bound.boundary});
  }
  return columns_read(exprs, layout.names);
}
}  // namespace skiff
