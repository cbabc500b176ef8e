#include "vector/simd.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "vector/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace skiff::simd::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
void gather_slots(const T* HWY_RESTRICT slots, const RowIndex* HWY_RESTRICT rows, size_t count,
                  T* HWY_RESTRICT out) {
  size_t i = 0;
#if HWY_TARGET <= HWY_AVX3
  // Narrower gathers are no faster than scalar loads.
  const hn::ScalableTag<T> lanes;
  const hn::Rebind<RowIndex, decltype(lanes)> row_lanes;
  const hn::RebindToSigned<decltype(lanes)> index_lanes;
  for (; i + hn::Lanes(lanes) <= count; i += hn::Lanes(lanes)) {
    const auto loaded = hn::LoadU(row_lanes, rows + i);
    if constexpr (sizeof(T) == sizeof(RowIndex)) {
      hn::StoreU(hn::GatherIndex(lanes, slots, hn::BitCast(index_lanes, loaded)), lanes, out + i);
    } else {
      hn::StoreU(hn::GatherIndex(lanes, slots, hn::PromoteTo(index_lanes, loaded)), lanes, out + i);
    }
  }
#endif
#pragma GCC unroll 4
  for (; i < count; ++i) out[i] = slots[rows[i]];
}

void gather_32(const uint32_t* slots, const RowIndex* rows, size_t count, uint32_t* out) {
  gather_slots(slots, rows, count, out);
}
void gather_64(const uint64_t* slots, const RowIndex* rows, size_t count, uint64_t* out) {
  gather_slots(slots, rows, count, out);
}

void gather_8(const uint8_t* HWY_RESTRICT flags, const RowIndex* HWY_RESTRICT rows, size_t count,
              uint8_t* HWY_RESTRICT out) {
  size_t i = 0;
#if HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<uint32_t> lanes;
  const hn::RebindToSigned<decltype(lanes)> index_lanes;
  const hn::Rebind<uint8_t, decltype(lanes)> byte_lanes;
  for (; i + hn::Lanes(lanes) <= count; i += hn::Lanes(lanes)) {
    const auto offsets = hn::BitCast(index_lanes, hn::LoadU(lanes, rows + i));
    const auto words = hn::GatherOffset(lanes, reinterpret_cast<const uint32_t*>(flags), offsets);
    hn::StoreU(hn::TruncateTo(byte_lanes, words), byte_lanes, out + i);
  }
#endif
#pragma GCC unroll 4
  for (; i < count; ++i) out[i] = flags[rows[i]];
}

RowIndex select_flagged_rows(const uint8_t* HWY_RESTRICT flags, RowIndex count, RowIndex* HWY_RESTRICT out) {
  const hn::CappedTag<RowIndex, 16> lanes;
  const hn::Rebind<uint8_t, decltype(lanes)> byte_lanes;
  const auto step = static_cast<RowIndex>(hn::Lanes(lanes));
  RowIndex kept = 0;
  RowIndex i = 0;
  for (auto rows = hn::Iota(lanes, 0); i + step <= count;
       i += step, rows = hn::Add(rows, hn::Set(lanes, step))) {
    const auto wanted = hn::Ne(hn::PromoteTo(lanes, hn::LoadU(byte_lanes, flags + i)), hn::Zero(lanes));
    hn::StoreU(hn::Compress(rows, wanted), lanes, out + kept);
    kept += static_cast<RowIndex>(hn::CountTrue(lanes, wanted));
  }
  for (; i < count; ++i) {
    out[kept] = i;
    kept += static_cast<RowIndex>(flags[i] != 0);
  }
  return kept;
}

// The compiler vectorizes these for each target.
template <class T>
void between(const T* HWY_RESTRICT values, size_t count, T low, T high, uint8_t* HWY_RESTRICT flags) {
  using Unsigned = std::make_unsigned_t<T>;
  const Unsigned width = static_cast<Unsigned>(high) - static_cast<Unsigned>(low);
  for (size_t i = 0; i < count; ++i)
    flags[i] = static_cast<Unsigned>(values[i]) - static_cast<Unsigned>(low) <= width;
}
void between_32(const int32_t* values, size_t count, int32_t low, int32_t high, uint8_t* flags) {
  between(values, count, low, high, flags);
}
void between_64(const int64_t* values, size_t count, int64_t low, int64_t high, uint8_t* flags) {
  between(values, count, low, high, flags);
}

template <class T>
void less(const T* HWY_RESTRICT left, const T* HWY_RESTRICT right, size_t count,
          uint8_t* HWY_RESTRICT flags) {
  for (size_t i = 0; i < count; ++i) flags[i] = left[i] < right[i];
}
void less_32(const int32_t* left, const int32_t* right, size_t count, uint8_t* flags) {
  less(left, right, count, flags);
}
void less_64(const int64_t* left, const int64_t* right, size_t count, uint8_t* flags) {
  less(left, right, count, flags);
}

Bounds bounds_64(const int64_t* values, size_t count) {
  int64_t min = values[0];
  int64_t max = values[0];
  for (size_t i = 0; i < count; ++i) {
    min = std::min(min, values[i]);
    max = std::max(max, values[i]);
  }
  return {min, max};
}

void in_bitmap(const int64_t* HWY_RESTRICT values, size_t count, int64_t first, uint64_t bits,
               const uint64_t* HWY_RESTRICT bitmap, uint8_t* HWY_RESTRICT flags) {
  size_t i = 0;
#if HWY_TARGET <= HWY_AVX3
  const hn::ScalableTag<uint64_t> lanes;
  const hn::RebindToSigned<decltype(lanes)> signed_lanes;
  const hn::Rebind<uint8_t, decltype(lanes)> byte_lanes;
  for (; i + hn::Lanes(lanes) <= count; i += hn::Lanes(lanes)) {
    const auto bit =
        hn::BitCast(lanes, hn::Sub(hn::LoadU(signed_lanes, values + i), hn::Set(signed_lanes, first)));
    const auto words = hn::MaskedGatherIndex(hn::Lt(bit, hn::Set(lanes, bits)), lanes, bitmap,
                                             hn::BitCast(signed_lanes, hn::ShiftRight<6>(bit)));
    const auto found = hn::And(hn::Shr(words, hn::And(bit, hn::Set(lanes, 63))), hn::Set(lanes, 1));
    hn::StoreU(hn::TruncateTo(byte_lanes, found), byte_lanes, flags + i);
  }
#endif
  for (; i < count; ++i) {
    const uint64_t bit = static_cast<uint64_t>(values[i]) - static_cast<uint64_t>(first);
    const uint64_t inside = bit < bits;
    flags[i] = static_cast<uint8_t>((bitmap[(bit / 64) & -inside] >> (bit % 64)) & inside);
  }
}
}  // namespace
}  // namespace skiff::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff::simd {
HWY_EXPORT(gather_8);
HWY_EXPORT(gather_32);
HWY_EXPORT(gather_64);
HWY_EXPORT(select_flagged_rows);
HWY_EXPORT(between_32);
HWY_EXPORT(between_64);
HWY_EXPORT(less_32);
HWY_EXPORT(less_64);
HWY_EXPORT(bounds_64);
HWY_EXPORT(in_bitmap);

void gather(const uint8_t* flags, const RowIndex* rows, size_t count, uint8_t* out) {
  HWY_DYNAMIC_DISPATCH(gather_8)(flags, rows, count, out);
}
void gather(const uint32_t* slots, const RowIndex* rows, size_t count, uint32_t* out) {
  HWY_DYNAMIC_DISPATCH(gather_32)(slots, rows, count, out);
}
void gather(const uint64_t* slots, const RowIndex* rows, size_t count, uint64_t* out) {
  HWY_DYNAMIC_DISPATCH(gather_64)(slots, rows, count, out);
}
RowIndex select_flagged(const uint8_t* flags, RowIndex count, RowIndex* out) {
  return HWY_DYNAMIC_DISPATCH(select_flagged_rows)(flags, count, out);
}
void flag_between(const int32_t* values, size_t count, int32_t low, int32_t high, uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(between_32)(values, count, low, high, flags);
}
void flag_between(const int64_t* values, size_t count, int64_t low, int64_t high, uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(between_64)(values, count, low, high, flags);
}
void flag_less(const int32_t* left, const int32_t* right, size_t count, uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(less_32)(left, right, count, flags);
}
void flag_less(const int64_t* left, const int64_t* right, size_t count, uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(less_64)(left, right, count, flags);
}
Bounds bounds_of(const int64_t* values, size_t count) {
  return HWY_DYNAMIC_DISPATCH(bounds_64)(values, count);
}
void flag_in_bitmap(const int64_t* values, size_t count, int64_t first, uint64_t bits, const uint64_t* bitmap,
                    uint8_t* flags) {
  HWY_DYNAMIC_DISPATCH(in_bitmap)(values, count, first, bits, bitmap, flags);
}
}  // namespace skiff::simd
#endif
