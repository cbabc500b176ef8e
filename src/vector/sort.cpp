#include "vector/sort.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "types/collation.h"
#include "vector/compare.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
constexpr uint64_t kSignBit = uint64_t{1} << 63;

/// The `word`-th 8 bytes of a value's normalized key. A string gives 7 bytes a word, and in the last byte how
/// many it had left, up to 8, so that a shorter string sorts before one that goes on with zeros.
template <class T>
uint64_t key_word(const T& slot, size_t word) {
  if constexpr (std::is_same_v<T, StringView>) {
    const size_t left = slot.size() - std::min<size_t>(slot.size(), word * 7);
    uint64_t bytes = 0;
    if (left >= 8) {
      std::memcpy(&bytes, slot.data() + (word * 7), 8);
    } else if (left > 0) {
      std::memcpy(&bytes, slot.data() + (word * 7), left);
    }
    return (std::byteswap(bytes) & ~uint64_t{0xff}) | std::min<size_t>(left, 8);
  } else if constexpr (std::is_floating_point_v<T>) {
    if (std::isnan(slot)) return ~uint64_t{0};
    const auto bits = std::bit_cast<uint64_t>(static_cast<double>(slot) + 0.0);
    return (bits & kSignBit) != 0 ? ~bits : bits | kSignBit;
  } else if constexpr (std::is_same_v<T, Int128>) {
    // The first word is the value clamped to 64 bits, which is what its narrow form gives.
    if (word == 0) return key_word(static_cast<int64_t>(std::clamp<Int128>(slot, INT64_MIN, INT64_MAX)), 0);
    return word == 1 ? key_word(static_cast<int64_t>(slot >> 64), 0) : static_cast<uint64_t>(slot);
  } else {
    return static_cast<uint64_t>(static_cast<int64_t>(slot)) ^ kSignBit;
  }
}

/// Sorts by one word of one key at a time, then each run of ties by the next.
class RowSorter {
 public:
  RowSorter(std::span<const VectorPtr> keys, std::span<const SortOrder> orders, RowIndex rows)
      : orders_(orders), entries_(Buffer::of<hwy::uint128_t>(rows)) {
    for (const VectorPtr& key : keys) keys_.push_back(flatten(as_collation_keys(key)));
  }

  void sort(RowIndex* rows, size_t count) {
    pending_.push_back({rows, count, 0, 0});
    while (!pending_.empty()) {
      const Run run = pending_.back();
      pending_.pop_back();
      sort_run(run);
    }
  }

 private:
  struct Run {
    RowIndex* rows;
    size_t count;
    size_t key;
    size_t word;
  };

  void add(Run run) {
    if (run.count < 2 || run.key == keys_.size()) return;
    if (run.count > 4) {
      pending_.push_back(run);
    } else {
      sort_by_comparing(run);
    }
  }

  void sort_by_comparing(const Run& run) {
    std::sort(run.rows, run.rows + run.count, [&](RowIndex left, RowIndex right) {
      for (size_t key = run.key; key < keys_.size(); ++key) {
        if (const int order = compare_in_order(*keys_[key], left, *keys_[key], right, orders_[key]))
          return order < 0;
      }
      return left < right;
    });
  }

  void sort_run(Run run) {
    const Vector& key = *keys_[run.key];
    if (!is_scalar(key.physical)) return sort_by_comparing(run);
    const SortOrder order = orders_[run.key];
    if (key.validity && run.word == 0) {
      RowIndex* end = run.rows + run.count;
      RowIndex* middle = std::stable_partition(
          run.rows, end, [&](RowIndex row) { return key.is_null(row) == order.nulls_first; });
      const auto nulls = static_cast<size_t>(order.nulls_first ? middle - run.rows : end - middle);
      add({order.nulls_first ? run.rows : middle, nulls, run.key + 1, 0});
      run.rows = order.nulls_first ? middle : run.rows;
      run.count -= nulls;
    }

    const uint64_t flip = order.ascending ? 0 : ~uint64_t{0};
    auto* entries = entries_.as<hwy::uint128_t>();
    dispatch_scalar(key.physical, [&]<class T>() {
      for (size_t i = 0; i < run.count; ++i)
        entries[i] = {run.rows[i], key_word(key.data<T>()[run.rows[i]], run.word) ^ flip};
    });
    hwy::VQSort(entries, run.count, hwy::SortAscending());
    for (size_t i = 0; i < run.count; ++i) run.rows[i] = static_cast<RowIndex>(entries[i].lo);

    for (size_t begin = 0, end = 1; begin < run.count; begin = end++) {
      while (end < run.count && entries[end].hi == entries[begin].hi) ++end;
      const bool more_words = key.physical == Physical::kString
                                  ? ((entries[begin].hi ^ flip) & 0xff) == 8
                                  : key.physical == Physical::kInt128 && run.word < 2;
      add({run.rows + begin, end - begin, more_words ? run.key : run.key + 1, more_words ? run.word + 1 : 0});
    }
  }

  std::vector<VectorPtr> keys_;
  std::span<const SortOrder> orders_;
  Buffer entries_;
  std::vector<Run> pending_;
};
}  // namespace

int compare_in_order(const Vector& left, RowIndex left_row, const Vector& right, RowIndex right_row,
                     SortOrder order) {
  const int sign = compare_rows(left, left_row, right, right_row);
  const bool has_null =
      left.flat().is_null(left.flat_row(left_row)) || right.flat().is_null(right.flat_row(right_row));
  return (has_null ? order.nulls_first : order.ascending) ? sign : -sign;
}

std::vector<uint64_t> sort_prefixes(const Vector& vector, SortOrder order) {
  if (is_collated(vector.type))
    return sort_prefixes(*as_collation_keys(std::make_shared<Vector>(vector)), order);
  std::vector<uint64_t> prefixes(vector.size, 1);
  const Vector& flat = vector.flat();
  const uint64_t flip = order.ascending ? 0 : ~uint64_t{0};
  if (is_scalar(flat.physical)) {
    dispatch_scalar(flat.physical, [&]<class T>() {
      for (RowIndex row = 0; row < vector.size; ++row)
        prefixes[row] = key_word(flat.data<T>()[vector.flat_row(row)], 0) ^ flip;
    });
  }
  for (RowIndex row = 0; flat.validity && row < vector.size; ++row) {
    if (flat.is_null(vector.flat_row(row))) prefixes[row] = order.nulls_first ? 0 : ~uint64_t{0};
  }
  return prefixes;
}

Selection sorted_rows(std::span<const VectorPtr> keys, std::span<const SortOrder> orders, RowIndex rows) {
  if (keys.empty() || rows < 2) return {rows};
  Selection sorted{rows, Buffer::of<RowIndex>(rows)};
  std::iota(sorted.rows.as<RowIndex>(), sorted.rows.as<RowIndex>() + rows, 0);
  RowSorter(keys, orders, rows).sort(sorted.rows.as<RowIndex>(), rows);
  return sorted;
}
}  // namespace skiff
