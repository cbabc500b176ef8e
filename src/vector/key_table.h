#pragma once
#include <span>
#include <vector>

#include "vector/builder.h"

namespace skiff {
/// Clears `equal[i]` unless row `left_rows[i]` of `left` equals row `right_rows[i]` of `right`, as
/// `compare_rows` sees it. A null `left_rows` stands for 0, 1, 2, ... `right` is flat.
void keep_equal_rows(const Vector& left, const RowIndex* left_rows, const Vector& right,
                     const RowIndex* right_rows, size_t count, uint8_t* equal);

/// Numbers distinct rows of keys from 0, in order of first appearance. Null is a key like any other.
class KeyTable {
 public:
  explicit KeyTable(const std::vector<Type>& types);

  /// Sets each row's id, adding the keys that are new. The keys may have any encoding.
  void insert(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  /// Makes room for this many keys in all.
  void reserve(size_t keys);
  RowIndex size() const { return size_; }
  size_t bytes() const;
  /// Each key's `hash_rows`, by id.
  std::span<const uint64_t> hashes() const { return hashes_; }
  /// The keys by id, valid until the next change.
  const Vector& keys(size_t column) { return stored_[column].current(); }
  /// The keys by id. Leaves the table empty.
  std::vector<VectorPtr> take_keys();

 private:
  void insert_hashed(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool insert_by_codes(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool insert_by_runs(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  RowIndex insert_after_collision(std::span<const VectorPtr> keys, RowIndex row, uint64_t hash);

  std::vector<VectorBuilder> stored_;
  std::vector<uint64_t> hashes_;
  /// Open addressing: the hash's upper half, then the id plus one. 0 is empty.
  std::vector<uint64_t> slots_;
  RowIndex size_ = 0;
  /// The ids of the combinations of entries of these dictionaries.
  std::vector<VectorPtr> coded_bases_;
  std::vector<RowIndex> ids_by_code_;
};
}  // namespace skiff
