#pragma once
#include <array>
#include <mutex>

#include "eval/evaluator.h"
#include "exec/block.h"
#include "functions/window/window_input.h"

// How a window reads rows, which may be in memory or in blocks.
namespace skiff {
/// One long partition in the window's order.
struct SortedBlocks {
  explicit SortedBlocks(Blocks sorted);
  size_t block_of(RowIndex row) const;

  Blocks blocks;
  std::vector<RowIndex> first_rows;  ///< Of each block, and then of the end.
};

/// The sorted rows that are at hand: whole partitions, or a stretch of the one in `all`.
struct WindowRows {
  const Attributes& names;
  Batch batch;
  RowIndex first = 0;
  const SortedBlocks* all = nullptr;

  RowIndex end_of_all() const { return all != nullptr ? all->first_rows.back() : batch.rows; }
};

/// The values of some expressions in any row. It keeps the few blocks that it has used last.
class WindowReader {
 public:
  struct Piece {
    Batch values;
    RowIndex first = 0;
    /// The rows where the first value is not null, once they have been asked for.
    std::optional<std::vector<RowIndex>> present{};
    RowIndex present_before = 0;

    RowIndex end() const { return first + values.rows; }
    bool holds(RowIndex row) const { return row - first < values.rows; }
  };

  WindowReader(const WindowRows& rows, const Exprs& exprs);

  /// The rows at hand.
  Piece& own() { return own_; }
  /// Valid until the next call.
  Piece& at(RowIndex row) { return own_.holds(row) ? own_ : from_blocks(row); }

 private:
  Piece& from_blocks(RowIndex row);

  const SortedBlocks* all_;
  WantedColumns wanted_;
  Evaluator evaluator_;
  Piece own_;
  std::array<Piece, 4> recent_;  ///< The latest first.
};

/// The columns that the expressions read.
WantedColumns columns_read(const Exprs& exprs, const Attributes& names);

/// For each block of a long partition, and its end, the rows before it where an argument is not null.
/// They are counted when first needed.
struct PresentCounts {
  std::once_flag counted;
  std::vector<RowIndex> before;
};

class ArgumentValues final : public WindowValues {
 public:
  /// The reader's first expression is the argument. Only a long partition has `counts`.
  ArgumentValues(const WindowRows& rows, WindowReader& reader, PresentCounts* counts)
      : rows_(rows), reader_(reader), counts_(counts) {}

  VectorPtr take(std::span<const RowIndex> rows) override;
  RowIndex present_before(RowIndex row) override;
  RowIndex present_row(RowIndex count) override;

 private:
  const std::vector<RowIndex>& counts_by_block();
  const WindowReader::Piece& with_present_rows(RowIndex row);

  const WindowRows& rows_;
  WindowReader& reader_;
  PresentCounts* counts_;
};

/// The first row `within` for which `holds`, which then holds for all later ones; else the end. The search
/// spreads out from `near`, so that it seldom has to read far away.
template <class Holds>
RowIndex first_row_where(RowRange within, RowIndex near, const Holds& holds) {
  auto [low, high] = within;
  const bool forwards = near < high && !holds(near);
  (forwards ? low : high) = forwards ? near + 1 : near;
  for (size_t step = 1; low < high; step = std::min<size_t>(step * 2, UINT32_MAX)) {
    const auto reach = static_cast<RowIndex>(std::min<size_t>(step - 1, (high - low) / 2));
    const RowIndex row = forwards ? low + reach : high - 1 - reach;
    holds(row) ? high = row : low = row + 1;
  }
  return low;
}
}  // namespace skiff
