#pragma once
#include "formats/parquet/column_plan.h"
#include "formats/parquet/stored_values.h"
#include "vector/vector.h"

namespace skiff::parquet {
/// Fills a flat vector with converted values, packed at its front, and then makes room for nulls.
class SlotWriter {
 public:
  /// `leaf` outlives it.
  SlotWriter(const ColumnPlan& leaf, size_t capacity);

  void reserve(size_t capacity);
  /// The values at `positions[i] + shift`, which the caller has checked; the sum wraps.
  void gather(const StoredValues& values, std::span<const uint32_t> positions, uint32_t shift);
  void copy(const StoredValues& values, size_t first, size_t count);
  /// Unless there are `size` values, `validity` marks the rows that have one.
  MutableVectorPtr finish(RowIndex size, Buffer validity);

 private:
  template <class Position>
  void write(const StoredValues& values, size_t count, Position position);
  uint8_t* next_slot() { return vector_->values.as() + (written_ * slot_bytes_); }

  const LeafType* leaf_;
  const Conversion* conversion_;
  MutableVectorPtr vector_;
  std::shared_ptr<StringHeap> heap_;
  size_t slot_bytes_;
  size_t written_ = 0;
};

/// Moves the first `count` of `size` slots to the rows that `validity` marks, and fills the rest with `null`.
template <class T>
void spread_over_rows(T* slots, size_t count, size_t size, const Buffer& validity, T null) {
  const auto* words = validity.as<uint64_t>();
  for (size_t row = size; row > count;) {
    --row;
    const bool present = ((words[row / 64] >> (row % 64)) & 1) != 0;
    count -= static_cast<size_t>(present);
    // Choosing between addresses compiles to no branch, and nulls fall unpredictably.
    slots[row] = *(present ? slots + count : &null);
  }
}

/// Sets `magnitude_bits` of a flat vector of 32- or 64-bit integers.
void measure_magnitude(Vector& vector);
}  // namespace skiff::parquet
