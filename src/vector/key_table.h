#pragma once
#include <span>
#include <vector>

#include "vector/builder.h"

namespace skiff {
/// Numbers distinct rows of keys from 0, in order of first appearance. Null is a key like any other.
class KeyTable {
 public:
  /// Integer keys index an array for as long as their ranges allow no more than `array_limit` combinations. A
  /// table that is to `find` has none.
  explicit KeyTable(const std::vector<Type>& types, size_t array_limit = 0);

  /// Sets each row's id, adding the keys that are new. The keys may have any encoding.
  void insert(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  /// In place of `insert`: makes an empty table one of the rows of these flat vectors, which it does not
  /// copy.
  void refer_to(std::vector<VectorPtr> keys);
  /// Enters some of those rows, from any thread. Each gets as its id one row that has the same key.
  void enter(const Selection& rows, RowIndex* ids);
  /// After the last `enter`, from any thread: sets each row's id, or kNoRow for a key that is not there.
  void find(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) const;
  /// Makes room for this many keys in all.
  void reserve(size_t keys);
  void set_array_limit(size_t limit) { array_limit_ = limit; }
  RowIndex size() const { return size_; }
  bool is_array() const { return !ids_by_value_.empty(); }
  size_t bytes() const;
  /// Each key's `hash_rows`, by id.
  std::span<const uint64_t> hashes() const { return hashes_; }
  /// The keys by id, valid until the next change.
  const Vector& keys(size_t column) { return stored_[column].current(); }
  /// The keys by id. Leaves the table empty.
  std::vector<VectorPtr> take_keys();

 private:
  void update_views();
  void insert_hashed(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool insert_by_value(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool cover_values(std::span<const VectorPtr> longs);
  /// Each row's place in the array, plus the first key's least value.
  Buffer places_of(std::span<const VectorPtr> longs) const;
  void rehash(size_t keys);
  bool insert_by_codes(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool insert_by_runs(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids);
  bool has_key(RowIndex id, std::span<const VectorPtr> keys, RowIndex row) const;
  /// The slot that holds the row's key, or else the empty one where it belongs.
  size_t slot_after_collision(std::span<const VectorPtr> keys, RowIndex row, uint64_t hash) const;
  /// The rows whose keys differ from those stored under their ids.
  std::vector<RowIndex> collisions(std::span<const VectorPtr> keys, RowIndex rows, const RowIndex* ids) const;

  std::vector<VectorBuilder> stored_;
  std::vector<const Vector*> views_;  ///< Of `stored_` or `referred_`.
  std::vector<VectorPtr> referred_;
  std::vector<uint64_t> hashes_;
  /// Open addressing: the hash's upper half, then the id plus one. 0 is empty.
  std::vector<uint64_t> slots_;
  RowIndex size_ = 0;
  size_t array_limit_;
  struct Span {
    int64_t first;
    int64_t size;
    bool operator==(const Span& other) const = default;
  };
  std::vector<Span> spans_;             ///< Of each key's values in the array.
  std::vector<RowIndex> ids_by_value_;  ///< While it is in use, `slots_` is not kept up.
  /// The ids of the combinations of entries of these dictionaries.
  std::vector<VectorPtr> coded_bases_;
  std::vector<RowIndex> ids_by_code_;
};
}  // namespace skiff
