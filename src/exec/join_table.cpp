#include "exec/join_table.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <ranges>

#include "errors/spark_error.h"
#include "eval/predicates.h"
#include "vector/longs.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr RowIndex kInsertRows = 4096;
constexpr RowIndex kRankRows = RowIndex{1} << 16;
}  // namespace

bool has_nulls(const Vector& flat) {
  for (RowIndex row = 0; flat.validity && row < flat.size; ++row) {
    if (flat.is_null(row)) return true;
  }
  return false;
}

JoinTable::JoinTable(QueryContext& context, OperatorStats& stats, Blocks blocks, const Layout& layout)
    : memory_(stats.pool), filters_(layout.keys.size()) {
  if (total_rows(blocks) >= kNoRow) throw unsupported("more than 4 billion rows on the build side of a join");
  const auto rows = static_cast<RowIndex>(total_rows(blocks));
  const std::vector<Type>& types = layout.types;
  size_t bytes = total_bytes(blocks) + (size_t{rows} * sizeof(RowIndex));
  // A bitmap may be as large as a hash table would be, and larger if many rows are to be tested.
  const KeyFilter::Budget budget{
      .bitmap_bytes = std::max({size_t{rows} * 32, size_t{1} << 13,
                                std::min({static_cast<size_t>(std::clamp(layout.probe_rows, 0.0, 0x1p24)),
                                          context.task_bytes() / 4})}),
      .bloom_bytes = layout.with_filters ? SIZE_MAX : 0};

  // Each block's memory becomes the table's.
  const size_t peak_bytes = working_bytes(blocks);
  std::vector<std::vector<VectorPtr>> parts(types.size());
  size_t loaded = 0;
  for (BlockPtr& block : blocks) {
    loaded += block->bytes();
    const Batch batch = std::exchange(block, nullptr)->load();
    memory_.resize(loaded);
    for (size_t column = 0; column < types.size(); ++column) parts[column].push_back(batch.columns[column]);
  }
  memory_.resize(peak_bytes);
  rows_ = {std::vector<VectorPtr>(types.size()), rows};
  // The keys take longest.
  std::vector<size_t> columns(types.size());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::partition(columns, [&](size_t column) { return std::ranges::contains(layout.keys, column); });
  context.parallel_for(types.size(), stats, [&](size_t index) {
    const size_t column = columns[index];
    auto whole = std::make_shared<Vector>(*concatenate(types[column], std::exchange(parts[column], {})));
    whole->reused = rows <= kMostRepetitiveRows && rows * 4.0 <= layout.probe_rows;
    rows_.columns[column] = whole;
    for (size_t key = 0; key < layout.keys.size(); ++key) {
      if (layout.keys[key] != column || layout.null_safe[key] ||
          (!layout.with_filters && layout.keys.size() > 1))
        continue;
      filters_[key] = std::make_shared<KeyFilter>(
          types[column], rows, [&](FunctionRef<void(const VectorPtr&)> visit) { visit(whole); }, budget);
    }
  });
  std::vector<VectorPtr> keys;
  for (const size_t position : layout.keys) keys.push_back(rows_.columns[position]);
  rows_.columns.resize(layout.own_columns);
  has_null_key_ = std::ranges::any_of(keys, [](const VectorPtr& key) { return has_nulls(*key); });

  const Buffer row_slots = Buffer::of<RowIndex>(rows);
  RowIndex* slots = row_slots.as<RowIndex>();
  RowIndex slot_count = 0;
  if (keys.empty()) {
    std::fill_n(slots, rows, 0);
    slot_count = std::min<RowIndex>(rows, 1);
  } else if (keys.size() == 1 && filters_[0] && filters_[0]->is_exact()) {
    slot_count = rank_keys();
    context.parallel_for((size_t{rows} + kRankRows - 1) / kRankRows, stats, [&](size_t index) {
      const auto first = static_cast<RowIndex>(index * kRankRows);
      const VectorPtr part = slice_rows(keys[0], first, std::min(kRankRows, rows - first));
      find({&part, 1}, part->size, slots + first);
    });
  } else {
    // A slot is then named by one of its rows.
    slot_count = rows;
    hash_keys(context, stats, keys, layout.null_safe, slots);
  }
  const OperatorTimer timer(stats);
  list_rows(slots, slot_count);
  bytes += starts_.size();
  for (const auto& filter : filters_) bytes += filter ? filter->bytes() : 0;
  memory_.resize(bytes + ranks_.size() + (hashed_ ? hashed_->bytes() : 0));
}

RowIndex JoinTable::rank_keys() {
  const KeyFilter& filter = *filters_[0];
  const size_t words = (filter.bits() + 63) / 64;
  ranks_ = Buffer::of<RowIndex>(words);
  RowIndex* ranks = ranks_.as<RowIndex>();
  const uint64_t* bitmap = filter.bitmap();
  RowIndex keys = 0;
  for (size_t word = 0; word < words; ++word) {
    ranks[word] = keys;
    keys += static_cast<RowIndex>(std::popcount(bitmap[word]));
  }
  return keys;
}

void JoinTable::hash_keys(QueryContext& context, OperatorStats& stats, const std::vector<VectorPtr>& keys,
                          const std::vector<bool>& null_safe, RowIndex* slots) {
  std::vector<Type> types;
  Vector matchable;
  matchable.size = rows_.rows;
  for (size_t i = 0; i < keys.size(); ++i) {
    types.push_back(keys[i]->type);
    if (!null_safe[i])
      matchable.validity = intersect_validity(matchable.validity, keys[i]->validity, rows_.rows);
  }
  hashed_ = std::make_unique<KeyTable>(types);
  hashed_->refer_to(keys);
  context.parallel_for((size_t{rows_.rows} + kRankRows - 1) / kRankRows, stats, [&](size_t index) {
    const size_t end = std::min<size_t>((index + 1) * kRankRows, rows_.rows);
    std::vector<RowIndex> ids(kInsertRows);
    for (size_t first = index * kRankRows; first < end; first += kInsertRows) {
      // A row with a null key stays out, so a probe with one finds nothing.
      Selection present{0, Buffer::of<RowIndex>(kInsertRows)};
      for (auto row = static_cast<RowIndex>(first); row < std::min(first + kInsertRows, end); ++row) {
        slots[row] = kNoRow;
        if (!matchable.is_null(row)) present.rows.as<RowIndex>()[present.size++] = row;
      }
      hashed_->enter(present, ids.data());
      for (RowIndex i = 0; i < present.size; ++i) slots[present[i]] = ids[i];
    }
  });
}

void JoinTable::list_rows(const RowIndex* slots, RowIndex slot_count) {
  const RowIndex rows = rows_.rows;
  listed_ = Buffer::of<RowIndex>(rows);
  RowIndex* __restrict listed = listed_.as<RowIndex>();
  const bool unique =
      hashed_ ? std::ranges::equal(std::span(slots, rows), std::views::iota(RowIndex{0}, rows),
                                   [](RowIndex slot, RowIndex row) { return slot == row || slot == kNoRow; })
              : slot_count == rows;
  if (unique && hashed_) return std::iota(listed, listed + rows, 0);
  if (unique) {
    for (RowIndex row = 0; row < rows; ++row) listed[slots[row]] = row;
    return;
  }
  // Each slot's start is counted down from its end while the rows are listed from the back.
  starts_ = Buffer::filled((size_t{slot_count} + 1) * sizeof(RowIndex), 0);
  RowIndex* __restrict starts = starts_.as<RowIndex>();
  for (RowIndex row = 0; row < rows; ++row) {
    if (slots[row] != kNoRow) ++starts[slots[row]];
  }
  std::partial_sum(starts, starts + slot_count + 1, starts);
  for (RowIndex row = rows; row-- > 0;) {
    if (slots[row] != kNoRow) listed[--starts[slots[row]]] = row;
  }
}

void JoinTable::find(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* __restrict slots) const {
  if (hashed_) return hashed_->find(keys, rows, slots);
  if (keys.empty()) {
    std::fill_n(slots, rows, rows_.rows > 0 ? 0 : kNoRow);
    return;
  }
  const VectorPtr longs = as_longs(keys[0]);
  const auto* values = longs->data<uint64_t>();
  const uint64_t* bitmap = filters_[0]->bitmap();
  const uint64_t bits = filters_[0]->bits();
  const auto min = static_cast<uint64_t>(filters_[0]->min());
  const RowIndex* ranks = ranks_.as<RowIndex>();
  for (RowIndex row = 0; row < rows; ++row) {
    const uint64_t bit = values[row] - min;
    const uint64_t inside = bit < bits;
    const size_t word = (bit / 64) & -inside;
    const uint64_t up_to_bit = bitmap[word] << (63 - (bit % 64));
    const auto missing = static_cast<RowIndex>(((up_to_bit >> 63) & inside) - 1);
    slots[row] = (ranks[word] + static_cast<RowIndex>(std::popcount(up_to_bit)) - 1) | missing;
  }
  for (RowIndex row = 0; longs->validity && row < rows; ++row) {
    if (longs->is_null(row)) slots[row] = kNoRow;
  }
}
}  // namespace skiff
