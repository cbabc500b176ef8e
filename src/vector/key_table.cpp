#include "vector/key_table.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "types/collation.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/longs.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
constexpr uint64_t kTagMask = ~uint64_t{0} << 32;
constexpr size_t kMaxCodeCombinations = size_t{1} << 14;
constexpr RowIndex kPrefetchRows = 16;

std::vector<VectorPtr> select_keys(std::span<const VectorPtr> keys, const Selection& rows) {
  return select_rows(Batch{{keys.begin(), keys.end()}, keys[0]->size}, rows).columns;
}

bool has_reals(const Type& type) {
  return type.is_floating() ||
         std::ranges::any_of(type.fields(), [](const Field& field) { return has_reals(field.type); });
}

/// The values with 0.0 for every -0.0, which is how Spark shows a key.
VectorPtr with_positive_zeros(const VectorPtr& key) {
  if (!has_reals(key->type)) return key;
  auto result = std::make_shared<Vector>(*(key->type.is_nested() ? compact(flatten(key)) : flatten(key)));
  for (VectorPtr& child : result->children) child = with_positive_zeros(child);
  if (!key->type.is_floating()) return result;
  const Buffer signed_zeros =
      std::exchange(result->values, Buffer(result->size * slot_bytes(result->physical)));
  dispatch_number(result->physical, [&]<class T>() {
    std::transform(signed_zeros.as<T>(), signed_zeros.as<T>() + result->size, result->data<T>(),
                   [](T value) { return static_cast<T>(value + T{0}); });
  });
  return result;
}

/// Each row's hash, and some more for prefetching past the end.
Buffer hash_keys(std::span<const VectorPtr> keys, RowIndex rows) {
  Buffer hashes = Buffer::of<uint64_t>(rows + kPrefetchRows);
  for (size_t i = 0; i < keys.size(); ++i) hash_rows(*keys[i], hashes.as<uint64_t>(), i == 0);
  std::fill_n(hashes.as<uint64_t>() + rows, kPrefetchRows, 0);
  return hashes;
}

/// The first slot from the hash's place on that is empty or has its tag.
size_t find_tag(const uint64_t* slots, size_t mask, uint64_t hash) {
  size_t at = hash & mask;
  while (slots[at] != 0 && ((slots[at] ^ hash) & kTagMask) != 0) at = (at + 1) & mask;
  return at;
}

/// Without a branch on nulls, which come in no order.
template <class T>
void keep_equal_numbers(const Vector& flat, const Vector& stored, const RowIndex* __restrict ids,
                        uint8_t* __restrict equal) {
  static constexpr uint64_t kAllPresent = ~uint64_t{0};
  const auto presence = [](const Vector& vector) {
    return [words = vector.validity ? vector.validity.as<uint64_t>() : &kAllPresent,
            mask = vector.validity ? kNoRow : 0](RowIndex row) {
      return words[(row / 64) & mask] >> (row % 64);
    };
  };
  const auto has_mine = presence(flat);
  const auto has_theirs = presence(stored);
  const T* mine = flat.data<T>();
  const T* theirs = stored.data<T>();
  for (RowIndex row = 0, rows = flat.size; row < rows; ++row) {
    const uint64_t present = has_mine(row);
    equal[row] &=
        ~(present ^ has_theirs(ids[row])) & (~present | static_cast<uint64_t>(mine[row] == theirs[ids[row]]));
  }
}

/// Clears `equal[row]` unless the key's row equals row `ids[row]` of the flat vector `stored`.
void keep_equal_rows(const Vector& key, const Vector& stored, const RowIndex* ids,
                     uint8_t* __restrict equal) {
  const RowIndex rows = key.size;
  const bool plain =
      is_integer(key.physical) || (key.physical == Physical::kString && !is_collated(key.type));
  if (is_integer(key.physical) && key.physical != stored.physical && !key.may_have_nulls() &&
      !stored.validity) {
    const auto wide = [](const Vector& flat, RowIndex row) {
      return flat.physical == Physical::kInt64 ? flat.data<int64_t>()[row] : flat.data<Int128>()[row];
    };
    for (RowIndex row = 0; row < rows; ++row)
      equal[row] &= static_cast<uint8_t>(wide(key.flat(), key.flat_row(row)) == wide(stored, ids[row]));
    return;
  }
  if (!plain || key.physical != stored.physical) {
    for (RowIndex row = 0; row < rows; ++row)
      equal[row] &= static_cast<uint8_t>(compare_rows(key, row, stored, ids[row]) == 0);
    return;
  }
  dispatch_scalar(key.physical, [&]<class T>() {
    const Vector& flat = key.flat();
    const T* mine = flat.data<T>();
    const T* theirs = stored.data<T>();
    if constexpr (std::is_same_v<T, StringView>) {
      // A large table's strings are two misses away, which overlap only if they are asked for beforehand.
      constexpr RowIndex kCachedKeys = 1 << 14;
      for (RowIndex row = 0; stored.heap && stored.size > kCachedKeys && row < rows; ++row)
        __builtin_prefetch(reinterpret_cast<const void*>(theirs[ids[row]].word(1)));
    }
    if (key.is_flat() && !flat.validity && !stored.validity) {
      for (RowIndex row = 0; row < rows; ++row)
        equal[row] &= static_cast<uint8_t>(mine[row] == theirs[ids[row]]);
      return;
    }
    if constexpr (!std::is_same_v<T, StringView>) {
      if (key.is_flat()) return keep_equal_numbers<T>(key, stored, ids, equal);
    }
    for (RowIndex row = 0; row < rows; ++row) {
      const RowIndex slot = key.flat_row(row);
      const bool null = flat.is_null(slot);
      equal[row] &=
          static_cast<uint8_t>(null == stored.is_null(ids[row]) && (null || mine[slot] == theirs[ids[row]]));
    }
  });
}
}  // namespace

KeyTable::KeyTable(const std::vector<Type>& types, size_t array_limit)
    : slots_(64), array_limit_(array_limit) {
  for (const Type& type : types) stored_.emplace_back(type);
}

size_t KeyTable::bytes() const {
  size_t bytes =
      ((slots_.size() + hashes_.capacity()) * sizeof(uint64_t)) + (ids_by_value_.size() * sizeof(RowIndex));
  for (const VectorBuilder& column : stored_) bytes += column.bytes();
  return bytes;
}

void KeyTable::reserve(size_t keys) {
  if (keys * 2 > slots_.size()) rehash(keys);
}

void KeyTable::rehash(size_t keys) {
  ids_by_value_ = {};
  slots_.assign(std::bit_ceil(std::max(keys * 2, slots_.size())), 0);
  const size_t mask = slots_.size() - 1;
  for (RowIndex id = 0; id < size_; ++id) {
    size_t at = hashes_[id] & mask;
    while (slots_[at] != 0) at = (at + 1) & mask;
    slots_[at] = (hashes_[id] & kTagMask) | (id + 1);
  }
}

std::vector<VectorPtr> KeyTable::take_keys() {
  std::vector<VectorPtr> keys;
  for (VectorBuilder& column : stored_) {
    keys.push_back(column.finish());
    column = VectorBuilder(keys.back()->type);
  }
  std::ranges::fill(slots_, 0);
  hashes_.clear();
  ids_by_value_.clear();
  size_ = 0;
  coded_bases_.clear();
  return keys;
}

void KeyTable::insert(std::span<const VectorPtr> given, RowIndex rows, RowIndex* ids) {
  std::vector<VectorPtr> keys(given.size());
  std::ranges::transform(given, keys.begin(), with_positive_zeros);
  if (rows == 0 || insert_by_value(keys, rows, ids)) return;
  if (is_array()) rehash(size_);
  if (insert_by_codes(keys, rows, ids) || insert_by_runs(keys, rows, ids)) return;
  for (VectorPtr& key : keys) {
    if (is_integer(key->physical)) key = flatten(key);  // It is read three times.
  }
  insert_hashed(keys, rows, ids);
}

bool KeyTable::insert_by_value(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) {
  const auto is_plain = [](const VectorPtr& key) {
    return has_long_values(*key) && key->type.physical() <= Physical::kInt64 && !key->may_have_nulls();
  };
  if (array_limit_ == 0 || (size_ > 0 && !is_array()) || !std::ranges::all_of(keys, is_plain)) return false;
  std::vector<VectorPtr> longs(keys.size());
  std::ranges::transform(keys, longs.begin(), as_longs);
  if (!cover_values(longs)) return false;
  const Buffer places = places_of(longs);
  const int64_t* values = places.as<int64_t>();
  const int64_t first = spans_[0].first;
  RowIndex* __restrict by_value = ids_by_value_.data();
  const Buffer added_rows = Buffer::of<RowIndex>(rows + 1);
  RowIndex* __restrict added = added_rows.as<RowIndex>();
  // Looking all rows up first lets their cache misses overlap.
  RowIndex largest = 0;
  for (RowIndex row = 0; row < rows; ++row)
    largest = std::max(largest, ids[row] = by_value[values[row] - first]);
  if (largest != kNoRow) return true;
  RowIndex count = 0;
  for (RowIndex row = 0, known = size_; row < rows; ++row) {
    RowIndex& id = by_value[values[row] - first];
    const bool is_new = id == kNoRow;
    ids[row] = id = std::min(id, known + count);
    added[count] = row;
    count += static_cast<RowIndex>(is_new);
  }
  const Buffer hashes = hash_keys(select_keys(keys, {count, added_rows}), count);
  hashes_.insert(hashes_.end(), hashes.as<uint64_t>(), hashes.as<uint64_t>() + count);
  for (size_t i = 0; i < keys.size(); ++i) stored_[i].append_rows(*keys[i], {added, count});
  size_ += count;
  return true;
}

Buffer KeyTable::places_of(std::span<const VectorPtr> longs) const {
  Buffer places = longs[0]->values;
  int64_t stride = 1;
  for (size_t i = 1; i < longs.size(); ++i) {
    stride *= spans_[i - 1].size;
    const RowIndex rows = longs[i]->size;
    const Buffer earlier = std::exchange(places, Buffer::of<uint64_t>(rows));
    std::transform(earlier.as<uint64_t>(), earlier.as<uint64_t>() + rows, longs[i]->data<uint64_t>(),
                   places.as<uint64_t>(), [first = spans_[i].first, stride](uint64_t place, uint64_t value) {
                     return place + ((value - first) * stride);
                   });
  }
  return places;
}

bool KeyTable::cover_values(std::span<const VectorPtr> longs) {
  // Places are sums that start from the first key's value, and must not overflow.
  constexpr int64_t kFarthest = INT64_MAX / 2;
  std::vector<Span> spans(longs.size());
  Int128 needed = 1;
  Int128 slots = 1;
  for (size_t i = 0; i < longs.size(); ++i) {
    const simd::Bounds bounds = simd::bounds_of(longs[i]->data<int64_t>(), longs[i]->size);
    if (bounds.min < -kFarthest || bounds.max > kFarthest) return false;
    const int64_t first = is_array() ? spans_[i].first : bounds.min;
    const int64_t end = is_array() ? first + spans_[i].size : bounds.max + 1;
    const Int128 size = Int128{std::max(end, bounds.max + 1)} - std::min(first, bounds.min);
    if ((needed *= size) > array_limit_) return false;
    // Spare room on the side that grew keeps the copying linear.
    const auto spare = static_cast<int64_t>(size / 4);
    spans[i].first = bounds.min < first ? bounds.min - spare : first;
    spans[i].size = (bounds.max >= end ? bounds.max + 1 + spare : end) - spans[i].first;
    slots *= spans[i].size;
  }
  if (is_array() && spans == spans_) return true;
  if (slots > Int128{array_limit_} * 2) return false;
  const int64_t shift = is_array() ? spans_[0].first - spans[0].first : 0;
  spans_ = std::move(spans);
  if (longs.size() == 1) {
    ids_by_value_.insert(ids_by_value_.begin(), shift, kNoRow);
    ids_by_value_.resize(static_cast<size_t>(slots), kNoRow);
    return true;
  }
  ids_by_value_.assign(static_cast<size_t>(slots), kNoRow);
  std::vector<VectorPtr> known;
  for (VectorBuilder& column : stored_) known.push_back(as_longs(std::make_shared<Vector>(column.current())));
  const Buffer places = places_of(known);
  for (RowIndex id = 0; id < size_; ++id) ids_by_value_[places.as<int64_t>()[id] - spans_[0].first] = id;
  return true;
}

bool KeyTable::insert_by_codes(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) {
  size_t combinations = 1;
  for (const VectorPtr& key : keys) {
    if (!key->is_dictionary() || !key->base->reused) return false;
    combinations *= key->base->size;
    if (combinations > kMaxCodeCombinations) return false;
  }
  if (!std::ranges::equal(keys, coded_bases_, {}, [](const VectorPtr& key) { return key->base; })) {
    coded_bases_.clear();
    for (const VectorPtr& key : keys) coded_bases_.push_back(key->base);
    ids_by_code_.assign(combinations, kNoRow);
  }
  Buffer combined = keys[0]->values;
  for (const VectorPtr& key : keys.subspan(1)) {
    Buffer wider = Buffer::of<RowIndex>(rows);
    RowIndex* __restrict out = wider.as<RowIndex>();
    const RowIndex entries = key->base->size;
    for (RowIndex row = 0; row < rows; ++row)
      out[row] = (combined.as<RowIndex>()[row] * entries) + key->values.as<RowIndex>()[row];
    combined = std::move(wider);
  }
  const RowIndex* codes = combined.as<RowIndex>();
  simd::gather(ids_by_code_.data(), codes, rows, ids);
  RowIndex largest = 0;
  for (RowIndex row = 0; row < rows; ++row) largest = std::max(largest, ids[row]);
  if (largest != kNoRow) return true;

  Selection unknown{0, Buffer::of<RowIndex>(rows)};
  for (RowIndex row = 0; row < rows; ++row) {
    if (ids_by_code_[codes[row]] != kNoRow) continue;
    ids_by_code_[codes[row]] = 0;
    unknown.rows.as<RowIndex>()[unknown.size++] = row;
  }
  insert_hashed(select_keys(keys, unknown), unknown.size, ids);
  for (RowIndex i = 0; i < unknown.size; ++i) ids_by_code_[codes[unknown[i]]] = ids[i];
  simd::gather(ids_by_code_.data(), codes, rows, ids);
  return true;
}

bool KeyTable::insert_by_runs(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) {
  constexpr RowIndex kSampleRows = 32;
  const Vector& key = *keys[0];
  if (keys.size() > 1 || rows < kSampleRows || !is_integer(key.physical) || key.may_have_nulls())
    return false;
  return dispatch_integer(key.physical, [&]<class T>() {
    const T* entries = key.flat().data<T>();
    RowIndex repeats = 0;
    for (RowIndex row = 1; row < kSampleRows; ++row)
      repeats += static_cast<RowIndex>(entries[key.flat_row(row)] == entries[key.flat_row(row - 1)]);
    if (repeats < kSampleRows / 3) return false;

    const VectorPtr flat = flatten(keys[0]);
    const T* values = flat->data<T>();
    Selection heads{0, Buffer::of<RowIndex>(rows + 1)};
    const Buffer runs = Buffer::of<RowIndex>(rows);
    RowIndex* __restrict head_rows = heads.rows.as<RowIndex>();
    RowIndex* __restrict run_of = runs.as<RowIndex>();
    RowIndex run = 0;
    head_rows[0] = run_of[0] = 0;
    for (RowIndex row = 1; row < rows; ++row) {
      head_rows[run + 1] = row;
      run += static_cast<RowIndex>(values[row] != values[row - 1]);
      run_of[row] = run;
    }
    heads.size = run + 1;
    const VectorPtr distinct = take(*flat, {head_rows, heads.size});
    insert_hashed({&distinct, 1}, heads.size, head_rows);
    simd::gather(head_rows, run_of, rows, ids);
    return true;
  });
}

// Rows are first matched by hash alone, then checked a column at a time.
void KeyTable::insert_hashed(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) {
  const Buffer row_hashes = hash_keys(keys, rows);
  const uint64_t* hashes = row_hashes.as<uint64_t>();
  reserve(size_t{size_} + rows);

  const Buffer added_rows = Buffer::of<RowIndex>(rows);
  RowIndex* __restrict added = added_rows.as<RowIndex>();
  uint64_t* __restrict slots = slots_.data();
  const size_t mask = slots_.size() - 1;
  const RowIndex known = size_;
  RowIndex next = known;
  for (RowIndex row = 0; row < rows; ++row) {
    __builtin_prefetch(slots + (hashes[row + kPrefetchRows] & mask));
    uint64_t& slot = slots[find_tag(slots, mask, hashes[row])];
    if (slot == 0) {
      added[next - known] = row;
      slot = (hashes[row] & kTagMask) | ++next;
    }
    ids[row] = static_cast<RowIndex>(slot) - 1;
  }
  size_ = next;
  const std::span<const RowIndex> fresh(added, next - known);
  hashes_.resize(size_);
  simd::gather(hashes, added, fresh.size(), hashes_.data() + known);
  for (size_t i = 0; i < keys.size(); ++i) stored_[i].append_rows(*keys[i], fresh);
  if (fresh.size() == rows) return;

  update_views();
  for (const RowIndex row : collisions(keys, rows, ids)) {
    uint64_t& slot = slots_[slot_after_collision(keys, row, hashes[row])];
    if (slot == 0) {
      for (size_t i = 0; i < keys.size(); ++i) stored_[i].append(*keys[i], row);
      hashes_.push_back(hashes[row]);
      slot = (hashes[row] & kTagMask) | ++size_;
      update_views();
    }
    ids[row] = static_cast<RowIndex>(slot) - 1;
  }
}

void KeyTable::update_views() {
  views_.clear();
  for (VectorBuilder& column : stored_) views_.push_back(&column.current());
}

void KeyTable::refer_to(std::vector<VectorPtr> keys) {
  referred_ = std::move(keys);
  for (const VectorPtr& key : referred_) views_.push_back(key.get());
  slots_.assign(std::bit_ceil((size_t{referred_[0]->size} * 3 / 2) + 1), 0);
}

void KeyTable::enter(const Selection& rows, RowIndex* ids) {
  const std::vector<VectorPtr> keys = select_keys(referred_, rows);
  const Buffer row_hashes = hash_keys(keys, rows.size);
  const uint64_t* hashes = row_hashes.as<uint64_t>();
  const size_t mask = slots_.size() - 1;
  // The first slot from `at` on that has the row's tag, or the first empty one, which it then takes.
  const auto claim = [&, slots = slots_.data()](RowIndex i, size_t& at) {
    for (;; at = (at + 1) & mask) {
      const std::atomic_ref slot(slots[at]);
      uint64_t held = slot.load(std::memory_order_relaxed);
      if (held == 0 && slot.compare_exchange_strong(held, (hashes[i] & kTagMask) | (rows[i] + 1),
                                                    std::memory_order_relaxed))
        return rows[i];
      if (((held ^ hashes[i]) & kTagMask) == 0) return static_cast<RowIndex>(held) - 1;
    }
  };
  Selection repeats{0, Buffer::of<RowIndex>(rows.size)};
  const Buffer others = Buffer::of<RowIndex>(rows.size);
  for (RowIndex i = 0; i < rows.size; ++i) {
    __builtin_prefetch(slots_.data() + (hashes[i + kPrefetchRows] & mask));
    size_t at = hashes[i] & mask;
    ids[i] = others.as<RowIndex>()[repeats.size] = claim(i, at);
    repeats.rows.as<RowIndex>()[repeats.size] = i;
    repeats.size += static_cast<RowIndex>(ids[i] != rows[i]);
  }
  for (const RowIndex index : collisions(select_keys(keys, repeats), repeats.size, others.as<RowIndex>())) {
    const RowIndex i = repeats[index];
    for (size_t at = hashes[i] & mask; !has_key(ids[i] = claim(i, at), keys, i);) at = (at + 1) & mask;
  }
}

bool KeyTable::has_key(RowIndex id, std::span<const VectorPtr> keys, RowIndex row) const {
  return std::ranges::equal(keys, views_, [&](const VectorPtr& key, const Vector* stored) {
    return compare_rows(*key, row, *stored, id) == 0;
  });
}

void KeyTable::find(std::span<const VectorPtr> keys, RowIndex rows, RowIndex* ids) const {
  const Buffer row_hashes = hash_keys(keys, rows);
  const uint64_t* hashes = row_hashes.as<uint64_t>();
  const uint64_t* slots = slots_.data();
  const size_t mask = slots_.size() - 1;
  Selection found{0, Buffer::of<RowIndex>(rows)};
  const Buffer found_ids = Buffer::of<RowIndex>(rows);
  for (RowIndex row = 0; row < rows; ++row) {
    __builtin_prefetch(slots + (hashes[row + kPrefetchRows] & mask));
    const RowIndex id = static_cast<RowIndex>(slots[find_tag(slots, mask, hashes[row])]) - 1;
    ids[row] = found_ids.as<RowIndex>()[found.size] = id;
    found.rows.as<RowIndex>()[found.size] = row;
    found.size += static_cast<RowIndex>(id != kNoRow);
  }
  if (found.size == rows) found.rows = {};
  for (const RowIndex index : collisions(select_keys(keys, found), found.size, found_ids.as<RowIndex>())) {
    const RowIndex row = found[index];
    ids[row] = static_cast<RowIndex>(slots[slot_after_collision(keys, row, hashes[row])]) - 1;
  }
}

std::vector<RowIndex> KeyTable::collisions(std::span<const VectorPtr> keys, RowIndex rows,
                                           const RowIndex* ids) const {
  const Buffer equal = Buffer::filled(rows, 1);
  for (size_t i = 0; i < keys.size(); ++i) keep_equal_rows(*keys[i], *views_[i], ids, equal.as());
  std::vector<RowIndex> unequal;
  if (std::memchr(equal.as(), 0, rows) == nullptr) return unequal;
  for (RowIndex row = 0; row < rows; ++row) {
    if (equal.as()[row] == 0) unequal.push_back(row);
  }
  return unequal;
}

size_t KeyTable::slot_after_collision(std::span<const VectorPtr> keys, RowIndex row, uint64_t hash) const {
  const size_t mask = slots_.size() - 1;
  size_t at = hash & mask;
  for (; slots_[at] != 0; at = (at + 1) & mask) {
    if (((slots_[at] ^ hash) & kTagMask) == 0 && has_key(static_cast<RowIndex>(slots_[at]) - 1, keys, row))
      break;
  }
  return at;
}
}  // namespace skiff
