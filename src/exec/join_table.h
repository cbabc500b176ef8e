#pragma once
#include "exec/block.h"
#include "exec/key_filter.h"
#include "vector/key_table.h"
#include "vector/row_range.h"

namespace skiff {
/// Up to so many build rows, work on their values may be done once for each rather than for each match.
constexpr size_t kMostRepetitiveRows = size_t{1} << 18;

/// A join's build side, in memory, with its rows listed by key. A *slot* is one distinct key. One integer key
/// that is dense enough finds its slot by rank in a bitmap, other keys by a hash table, and without keys all
/// rows share one slot. Many threads may probe it.
class JoinTable {
 public:
  struct Layout {
    std::vector<Type> types{};  ///< Of the blocks' columns.
    size_t own_columns;         ///< Those after them are only keys.
    std::vector<size_t> keys;
    std::vector<bool> null_safe{};
    double probe_rows;
    bool with_filters;  ///< Else it makes only one that it can use itself.
  };
  JoinTable(QueryContext& context, OperatorStats& stats, Blocks blocks, const Layout& layout);

  /// Its own columns.
  const Batch& rows() const { return rows_; }
  /// Null for a null-safe key, and may be without `with_filters`.
  const std::shared_ptr<const KeyFilter>& filter(size_t key) const { return filters_[key]; }
  bool has_null_key() const { return has_null_key_; }

  /// Sets each probe row's slot, or kNoRow.
  void find(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* slots) const;
  /// Whether each slot has one row, which is then `listed()[slot]`.
  bool is_unique() const { return !starts_; }
  /// A slot's part of `listed()`. Requires: not `is_unique()`.
  RowRange rows_of(RowIndex slot) const {
    return {starts_.as<RowIndex>()[slot], starts_.as<RowIndex>()[slot + 1]};
  }
  const RowIndex* listed() const { return listed_.as<RowIndex>(); }

 private:
  RowIndex rank_keys();
  void hash_keys(QueryContext& context, OperatorStats& stats, const std::vector<VectorPtr>& keys,
                 const std::vector<bool>& null_safe, RowIndex* slots);
  void list_rows(const RowIndex* slots, RowIndex slot_count);

  Reservation memory_;
  Batch rows_;
  std::vector<std::shared_ptr<const KeyFilter>> filters_;
  bool has_null_key_ = false;
  Buffer ranks_;  ///< The keys before each word of the first filter's bitmap.
  std::unique_ptr<KeyTable> hashed_;
  Buffer starts_;
  Buffer listed_;
};

/// Whether a flat vector has a null.
bool has_nulls(const Vector& flat);
}  // namespace skiff
