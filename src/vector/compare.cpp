#include "vector/compare.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "types/collation.h"
#include "types/value.h"
#include "vector/builder.h"
#include "vector/dispatch.h"
#include "vector/string_bytes.h"

namespace skiff {
namespace {
constexpr uint64_t kNullHash = 0x6a09e667f3bcc909ULL;

uint64_t fold_hash(uint64_t earlier, uint64_t next) { return (earlier * 0xff51afd7ed558ccdULL) + next; }

uint64_t mix_sixteen_bytes(const char* bytes, uint64_t hash) {
  uint64_t words[2];
  std::memcpy(words, bytes, sizeof(words));
  const UInt128 product = UInt128{words[0] ^ 0xa0761d6478bd642fULL} * (words[1] ^ hash);
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64) ^ words[1];
}

/// Text of mixed lengths would mispredict XXH3's many branches on the size, so up to 48 bytes have just one.
uint64_t hash_long_text(std::string_view text) {
  constexpr size_t kStep = 16;
  const size_t size = text.size();
  if (size < kStep || size > kStep * 3) return XXH3_64bits(text.data(), size);
  const uint64_t front = mix_sixteen_bytes(text.data(), 0xe7037ed1a0b428dbULL);
  const uint64_t middle = mix_sixteen_bytes(text.data() + ((size - kStep) / 2), 0x8ebc6af09c88c6e3ULL);
  return mix_sixteen_bytes(text.data() + size - kStep, hash_integer(front + middle + size));
}

template <class T>
uint64_t hash_slot(const T& slot) {
  if constexpr (std::is_same_v<T, StringView>) {
    if (slot.is_inline()) return hash_integer(slot.word(0) ^ hash_integer(slot.word(1)));
    return hash_long_text(slot.view());
  } else if constexpr (std::is_floating_point_v<T>) {
    // Adding zero turns -0.0 into 0.0.
    return hash_integer(std::isnan(slot) ? 1 : std::bit_cast<uint64_t>(static_cast<double>(slot) + 0.0));
  } else if constexpr (std::is_same_v<T, Int128>) {
    const auto low = static_cast<int64_t>(slot);
    const uint64_t hash = hash_integer(static_cast<uint64_t>(low));
    return slot == low ? hash : hash_integer(hash ^ static_cast<uint64_t>(slot >> 64));
  } else {
    return hash_integer(static_cast<uint64_t>(static_cast<int64_t>(slot)));
  }
}

Int128 decimal_at(const Vector& flat, RowIndex row) {
  return flat.physical == Physical::kInt64 ? flat.data<int64_t>()[row] : flat.data<Int128>()[row];
}

template <class T>
int sign_of_order(const T& left, const T& right) {
  if constexpr (std::is_floating_point_v<T>) {
    return compare_reals(left, right);
  } else {
    const auto order = left <=> right;
    return static_cast<int>(order > 0) - static_cast<int>(order < 0);
  }
}

/// A map's entries in order of their keys, since the order in which they were added is no part of its value.
std::vector<RowIndex> sorted_entries(const Vector& entries, ListRange range) {
  std::vector<RowIndex> rows(range.size);
  std::iota(rows.begin(), rows.end(), range.offset);
  std::ranges::sort(
      rows, [&](RowIndex left, RowIndex right) { return compare_rows(entries, left, entries, right) < 0; });
  return rows;
}

int compare_maps(const Vector& left, ListRange left_range, const Vector& right, ListRange right_range) {
  if (left_range.size != right_range.size) return sign_of_order(left_range.size, right_range.size);
  const std::vector<RowIndex> mine = sorted_entries(left, left_range);
  const std::vector<RowIndex> theirs = sorted_entries(right, right_range);
  for (size_t i = 0; i < mine.size(); ++i) {
    if (const int order = compare_rows(left, mine[i], right, theirs[i])) return order;
  }
  return 0;
}
}  // namespace

int compare_rows(const Vector& left, RowIndex left_row, const Vector& right, RowIndex right_row) {
  const Vector& first = left.flat();
  const Vector& second = right.flat();
  left_row = left.flat_row(left_row);
  right_row = right.flat_row(right_row);
  const bool left_null = first.is_null(left_row);
  const bool right_null = second.is_null(right_row);
  if (left_null || right_null) return static_cast<int>(right_null) - static_cast<int>(left_null);
  if (first.physical != second.physical)
    return sign_of_order(decimal_at(first, left_row), decimal_at(second, right_row));
  if (is_collated(first.type))
    return compare_collated(first.data<StringView>()[left_row].view(),
                            second.data<StringView>()[right_row].view(), first.type.collation());
  if (is_scalar(first.physical)) {
    return dispatch_scalar(first.physical, [&]<class T>() {
      return sign_of_order(first.data<T>()[left_row], second.data<T>()[right_row]);
    });
  }
  if (first.physical == Physical::kStruct) {
    for (size_t i = 0; i < first.children.size(); ++i) {
      if (const int order = compare_rows(*first.children[i], left_row, *second.children[i], right_row))
        return order;
    }
    return 0;
  }
  const ListRange mine = first.data<ListRange>()[left_row];
  const ListRange theirs = second.data<ListRange>()[right_row];
  if (first.type.is(TypeId::kMap)) return compare_maps(*first.children[0], mine, *second.children[0], theirs);
  for (RowIndex i = 0; i < std::min(mine.size, theirs.size); ++i) {
    if (const int order =
            compare_rows(*first.children[0], mine.offset + i, *second.children[0], theirs.offset + i))
      return order;
  }
  return sign_of_order(mine.size, theirs.size);
}

uint64_t hash_row(const Vector& vector, RowIndex row) {
  const Vector& flat = vector.flat();
  row = vector.flat_row(row);
  if (flat.is_null(row)) return kNullHash;
  if (is_collated(flat.type))
    return hash_slot(StringView(collation_key(flat.data<StringView>()[row].view(), flat.type.collation())));
  if (is_scalar(flat.physical)) {
    return dispatch_scalar(flat.physical, [&]<class T>() { return hash_slot(flat.data<T>()[row]); });
  }
  uint64_t hash = 1;
  if (flat.physical == Physical::kStruct) {
    for (const VectorPtr& field : flat.children) hash = fold_hash(hash, hash_row(*field, row));
  } else {
    const ListRange range = flat.data<ListRange>()[row];
    for (RowIndex i = 0; i < range.size; ++i) {
      const uint64_t item = hash_row(*flat.children[0], range.offset + i);
      hash = flat.type.is(TypeId::kMap) ? hash + item : fold_hash(hash, item);
    }
  }
  return hash_integer(hash);
}

VectorPtr as_collation_keys(const VectorPtr& vector) {
  if (!is_collated(vector->type)) return vector;
  VectorBuilder keys(TypeId::kBinary, vector->size);
  const Vector& flat = vector->flat();
  for (RowIndex row = 0; row < vector->size; ++row) {
    const RowIndex slot = vector->flat_row(row);
    flat.is_null(slot)
        ? keys.append_null()
        : keys.append_string(collation_key(flat.data<StringView>()[slot].view(), vector->type.collation()));
  }
  return keys.finish();
}

void hash_rows(const Vector& vector, uint64_t* hashes, bool first) {
  const RowIndex rows = vector.size;
  if (first) std::fill_n(hashes, rows, 0);
  if (vector.is_constant() && rows > 0) {
    const uint64_t hash = hash_row(vector, 0);
    for (RowIndex row = 0; row < rows; ++row) hashes[row] = fold_hash(hashes[row], hash);
    return;
  }
  if (!is_scalar(vector.physical) || is_collated(vector.type)) {
    for (RowIndex row = 0; row < rows; ++row) hashes[row] = fold_hash(hashes[row], hash_row(vector, row));
    return;
  }
  const Vector& flat = vector.flat();
  const RowIndex* codes = vector.is_dictionary() ? vector.values.as<RowIndex>() : nullptr;
  dispatch_scalar(flat.physical, [&]<class T>() {
    const T* slots = flat.data<T>();
    if (codes == nullptr && !flat.validity) {
      for (RowIndex row = 0; row < rows; ++row) {
        if constexpr (std::is_same_v<T, StringView>) prefetch_ahead({slots, rows}, row);
        hashes[row] = fold_hash(hashes[row], hash_slot(slots[row]));
      }
      return;
    }
    if (codes != nullptr && flat.size <= rows / 2) {
      std::vector<uint64_t> entries(flat.size);
      for (RowIndex slot = 0; slot < flat.size; ++slot)
        entries[slot] = flat.is_null(slot) ? kNullHash : hash_slot(slots[slot]);
      for (RowIndex row = 0; row < rows; ++row) hashes[row] = fold_hash(hashes[row], entries[codes[row]]);
      return;
    }
    for (RowIndex row = 0; row < rows; ++row) {
      const RowIndex slot = codes != nullptr ? codes[row] : row;
      hashes[row] = fold_hash(hashes[row], flat.is_null(slot) ? kNullHash : hash_slot(slots[slot]));
    }
  });
}
}  // namespace skiff
