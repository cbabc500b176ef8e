#pragma once
#include <cstddef>
#include <cstdint>

#include "vector/vector.h"

// The loops that gain most from SIMD, dispatched at run time. Each may write up to Buffer::kPadding bytes
// past the end of its output.
namespace skiff::simd {
/// `out[i] = slots[rows[i]]`.
void gather(const uint32_t* slots, const RowIndex* rows, size_t count, uint32_t* out);
void gather(const uint64_t* slots, const RowIndex* rows, size_t count, uint64_t* out);
/// `flags` lies in a Buffer.
void gather(const uint8_t* flags, const RowIndex* rows, size_t count, uint8_t* out);

/// Writes each `i` whose `flags[i]` is not 0, and returns how many there are. `out` has room for `count`.
RowIndex select_flagged(const uint8_t* flags, RowIndex count, RowIndex* out);

/// `flags[i] = low <= values[i] && values[i] <= high`. Requires: `low <= high`.
void flag_between(const int32_t* values, size_t count, int32_t low, int32_t high, uint8_t* flags);
void flag_between(const int64_t* values, size_t count, int64_t low, int64_t high, uint8_t* flags);

/// `flags[i]` is bit `values[i] - first` of a bitmap of `bits` bits (under 2^31), or 0 outside it.
void flag_in_bitmap(const int64_t* values, size_t count, int64_t first, uint64_t bits, const uint64_t* bitmap,
                    uint8_t* flags);

/// `flags[i] = left[i] < right[i]`.
void flag_less(const int32_t* left, const int32_t* right, size_t count, uint8_t* flags);
void flag_less(const int64_t* left, const int64_t* right, size_t count, uint8_t* flags);

struct Bounds {
  int64_t min;
  int64_t max;
};
/// Requires: `count > 0`.
Bounds bounds_of(const int64_t* values, size_t count);
}  // namespace skiff::simd
