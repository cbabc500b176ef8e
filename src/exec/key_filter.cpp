#include "exec/key_filter.h"

#include <algorithm>
#include <bit>

#include "eval/predicates.h"
#include "functions/aggregate/accumulator.h"
#include "vector/compare.h"
#include "vector/longs.h"
#include "vector/rearrange.h"
#include "vector/simd.h"

namespace skiff {
namespace {
constexpr size_t kBloomBitsPerKey = 16;

/// The four bits that a hash sets in its one word of a Bloom filter.
uint64_t bloom_bits(uint64_t hash) {
  const auto bit = [hash](int shift) { return uint64_t{1} << ((hash >> shift) % 64); };
  return bit(40) | bit(46) | bit(52) | bit(58);
}

Buffer hashes_of(const Vector& vector) {
  Buffer hashes = Buffer::of<uint64_t>(vector.size);
  hash_rows(vector, hashes.as<uint64_t>(), true);
  return hashes;
}
}  // namespace

KeyFilter::KeyFilter(const Type& type, size_t rows, ForEachKeys for_each_keys, Budget budget) {
  if (type.physical() <= Physical::kInt64 && fill_bitmap(for_each_keys, budget.bitmap_bytes)) return;
  if (budget.bloom_bytes > 0) fill_bloom(rows, for_each_keys, budget.bloom_bytes);
}

bool KeyFilter::fill_bitmap(ForEachKeys for_each_keys, size_t most_bytes) {
  constexpr size_t kLargestBytes = size_t{1} << 27;
  simd::Bounds bounds{INT64_MAX, INT64_MIN};
  const auto widen = [&](simd::Bounds more) {
    bounds = {std::min(bounds.min, more.min), std::max(bounds.max, more.max)};
  };
  for_each_keys([&](const VectorPtr& keys) {
    const VectorPtr longs = as_longs(keys);
    const auto* values = longs->data<int64_t>();
    if (longs->size > 0 && !longs->validity) return widen(simd::bounds_of(values, longs->size));
    for_each_present(*longs, [&](RowIndex row) { widen({values[row], values[row]}); });
  });
  has_range_ = true;
  min_ = bounds.min;
  max_ = bounds.max;
  const uint64_t span = min_ > max_ ? 0 : static_cast<uint64_t>(max_) - static_cast<uint64_t>(min_);
  if (span / 8 >= std::min(most_bytes, kLargestBytes)) return false;

  bits_ = span + 1;
  words_ = Buffer::filled(Vector::validity_bytes(bits_), 0);
  for_each_keys([&](const VectorPtr& keys) {
    const VectorPtr longs = as_longs(keys);
    for_each_present(
        *longs, [words = words_.as<uint64_t>(), values = longs->data<int64_t>(), min = min_](RowIndex row) {
          const auto bit = static_cast<uint64_t>(values[row] - min);
          words[bit / 64] |= uint64_t{1} << (bit % 64);
        });
  });
  return true;
}

void KeyFilter::fill_bloom(size_t rows, ForEachKeys for_each_keys, size_t most_bytes) {
  const size_t words = std::min(std::bit_ceil((rows * kBloomBitsPerKey / 64) + 1),
                                std::bit_floor((most_bytes / sizeof(uint64_t)) + 1));
  words_ = Buffer::filled(words * sizeof(uint64_t), 0);
  for_each_keys([&](const VectorPtr& keys) {
    const Buffer hashes = hashes_of(*keys);
    for_each_present(*keys, [&](RowIndex row) {
      const uint64_t hash = hashes.as<uint64_t>()[row];
      words_.as<uint64_t>()[hash & (words - 1)] |= bloom_bits(hash);
    });
  });
}

Buffer KeyFilter::test(const VectorPtr& values) const {
  const RowIndex rows = values->size;
  auto result = boolean_vector(Buffer(rows), rows);
  uint8_t* __restrict flags = result->data<uint8_t>();
  const VectorPtr flat = is_exact() ? as_longs(values) : flatten(values);
  if (is_exact()) {
    simd::flag_in_bitmap(flat->data<int64_t>(), rows, min_, bits_, bitmap(), flags);
  } else {
    const Buffer row_hashes = hashes_of(*flat);
    const uint64_t* hashes = row_hashes.as<uint64_t>();
    const uint64_t* words = bitmap();
    const size_t mask = (words_.size() / sizeof(uint64_t)) - 1;
    for (RowIndex row = 0; row < rows; ++row)
      flags[row] = (~words[hashes[row] & mask] & bloom_bits(hashes[row])) == 0;
  }
  result->validity = flat->validity;
  return true_flags(*result);
}

bool KeyFilter::may_match(const ColumnStatistics& statistics) const {
  if (!statistics.may_have_values || (has_range_ && min_ > max_)) return false;
  if (!has_range_ || statistics.min.is_null() || statistics.max.is_null()) return true;
  const int64_t low = std::max(statistics.min.as_long(), min_);
  const int64_t high = std::min(statistics.max.as_long(), max_);
  if (low > high || !is_exact()) return low <= high;
  const uint64_t* first = bitmap() + ((low - min_) / 64);
  return std::any_of(first, bitmap() + ((high - min_) / 64) + 1, [](uint64_t word) { return word != 0; });
}
}  // namespace skiff
