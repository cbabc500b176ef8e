#include "exec/group_states.h"

#include <algorithm>

#include "eval/predicates.h"
#include "vector/rearrange.h"

namespace skiff {
GroupStates::GroupStates(const AggregateLayout& layout) : layout_(&layout) {
  for (const auto& entry : layout.functions) accumulators_.push_back(entry.function.make_accumulator());
}

void GroupStates::resize(RowIndex groups) {
  for (const auto& accumulator : accumulators_) accumulator->resize(groups);
}

void GroupStates::add(const Batch& input, const Groups& groups) {
  resize(groups.count);
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    const auto& entry = layout_->functions[i];
    const auto first = input.columns.begin() + static_cast<ptrdiff_t>(entry.first_column);
    const Batch arguments{{first, first + static_cast<ptrdiff_t>(entry.arguments)}, input.rows};
    if (!entry.filtered) {
      accumulators_[i]->add(arguments.columns, groups);
      continue;
    }
    const Selection kept =
        flagged_rows(true_flags(*input.columns[entry.first_column + entry.arguments]), input.rows);
    std::vector<RowIndex> ids(kept.size);
    for (RowIndex row = 0; row < kept.size; ++row) ids[row] = groups.ids[kept[row]];
    if (kept.size > 0)
      accumulators_[i]->add(select_rows(arguments, kept).columns, {ids.data(), kept.size, groups.count});
  }
}

void GroupStates::merge(const Batch& saved, const Groups& groups) {
  resize(groups.count);
  auto next = saved.columns.begin() + std::ssize(layout_->key_types);
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    const auto first =
        std::exchange(next, next + static_cast<ptrdiff_t>(layout_->functions[i].state_columns));
    accumulators_[i]->merge({first, next}, groups);
  }
}

void GroupStates::save(Batch& keys) {
  for (const auto& accumulator : accumulators_)
    std::ranges::move(accumulator->save(), std::back_inserter(keys.columns));
}

void GroupStates::finish(Batch& keys) {
  resize(keys.rows);
  for (const auto& accumulator : accumulators_) keys.columns.push_back(accumulator->finish(keys.rows));
}

size_t GroupStates::bytes() const {
  size_t bytes = 0;
  for (const auto& accumulator : accumulators_) bytes += accumulator->bytes();
  return bytes;
}
}  // namespace skiff
