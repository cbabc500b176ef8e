#include "exec/window_rows.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "functions/aggregate/accumulator.h"
#include "plan/rewrite.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
/// The index of the last item that is not above `value`.
size_t last_not_above(const std::vector<RowIndex>& ascending, RowIndex value) {
  return static_cast<size_t>(std::ranges::upper_bound(ascending, value) - ascending.begin()) - 1;
}

std::vector<RowIndex> present_rows(const WindowReader::Piece& piece) {
  std::vector<RowIndex> rows;
  for_each_present(*flatten(piece.values.columns[0]),
                   [&](RowIndex row) { rows.push_back(piece.first + row); });
  return rows;
}
}  // namespace

SortedBlocks::SortedBlocks(Blocks sorted) : blocks(std::move(sorted)), first_rows{0} {
  if (total_rows(blocks) >= kNoRow) throw unsupported("more than 4 billion rows in one window partition");
  for (const BlockPtr& block : blocks) first_rows.push_back(first_rows.back() + block->rows());
}

size_t SortedBlocks::block_of(RowIndex row) const { return last_not_above(first_rows, row); }

WantedColumns columns_read(const Exprs& exprs, const Attributes& names) {
  ColumnSet read;
  for (const ExprPtr& expr : exprs) read.merge(ids_of(free_columns(expr)));
  WantedColumns wanted;
  for (const Attribute& column : names) wanted.push_back(read.contains(column.id));
  return wanted;
}

WindowReader::WindowReader(const WindowRows& rows, const Exprs& exprs)
    : all_(rows.all),
      wanted_(all_ != nullptr ? columns_read(exprs, rows.names) : WantedColumns()),
      evaluator_(exprs, rows.names),
      own_{rows.batch.rows > 0 ? evaluator_.evaluate(rows.batch) : Batch(), rows.first} {}

WindowReader::Piece& WindowReader::from_blocks(RowIndex row) {
  auto* found = std::ranges::find_if(recent_, [row](const Piece& piece) { return piece.holds(row); });
  if (found == recent_.end()) {
    const size_t block = all_->block_of(row);
    *--found = {evaluator_.evaluate(all_->blocks[block]->load(wanted_)), all_->first_rows[block]};
  }
  std::rotate(recent_.begin(), found, found + 1);
  return recent_[0];
}

VectorPtr ArgumentValues::take(std::span<const RowIndex> rows) {
  std::vector<VectorPtr> parts;
  std::vector<RowIndex> within;
  for (size_t next = 0; next < rows.size(); within.clear()) {
    const auto* first = std::ranges::find_if(&rows[next], std::to_address(rows.end()),
                                             [](RowIndex row) { return row != kNoRow; });
    const WindowReader::Piece& piece =
        first == std::to_address(rows.end()) ? reader_.own() : reader_.at(*first);
    for (; next < rows.size() && (rows[next] == kNoRow || piece.holds(rows[next])); ++next)
      within.push_back(rows[next] == kNoRow ? kNoRow : rows[next] - piece.first);
    parts.push_back(take_or_null(*piece.values.columns[0], within));
  }
  return concatenate(parts[0]->type, parts);
}

const std::vector<RowIndex>& ArgumentValues::counts_by_block() {
  std::call_once(counts_->counted, [&] {
    std::vector<RowIndex> before{0};
    for (size_t block = 0; block < rows_.all->blocks.size(); ++block) {
      const RowRange range{rows_.all->first_rows[block], rows_.all->first_rows[block + 1]};
      const WindowReader::Piece& piece = reader_.at(range.begin);
      const WindowReader::Piece part{slice_rows(piece.values, range.begin - piece.first, range.size())};
      before.push_back(before.back() + static_cast<RowIndex>(present_rows(part).size()));
    }
    counts_->before = std::move(before);
  });
  return counts_->before;
}

const WindowReader::Piece& ArgumentValues::with_present_rows(RowIndex row) {
  if (const WindowReader::Piece& piece = reader_.at(row); piece.present) return piece;
  const std::vector<RowIndex>* counts = rows_.all != nullptr ? &counts_by_block() : nullptr;
  WindowReader::Piece& piece = reader_.at(row);
  piece.present = present_rows(piece);
  if (counts != nullptr) piece.present_before = (*counts)[rows_.all->block_of(piece.first)];
  return piece;
}

RowIndex ArgumentValues::present_before(RowIndex row) {
  if (row == 0) return 0;
  if (rows_.all != nullptr && row == rows_.end_of_all()) return counts_by_block().back();
  const WindowReader::Piece& piece = with_present_rows(row - 1);
  return piece.present_before +
         static_cast<RowIndex>(std::ranges::lower_bound(*piece.present, row) - piece.present->begin());
}

RowIndex ArgumentValues::present_row(RowIndex count) {
  const WindowReader::Piece& piece = with_present_rows(
      rows_.all != nullptr ? rows_.all->first_rows[last_not_above(counts_by_block(), count)] : 0);
  return (*piece.present)[count - piece.present_before];
}
}  // namespace skiff
