#include "formats/parquet/rle_decoder.h"

#include <algorithm>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formats/parquet/rle_decoder.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#ifndef SKIFF_RLE_DECODER_SHARED
#define SKIFF_RLE_DECODER_SHARED
namespace skiff::parquet {
[[gnu::always_inline]] inline void RleDecoder::State::start_run() {
  do {
    const uint64_t header = in.varint();
    require(header <= UINT32_MAX, "a run is too long");
    run_left = header >> 1;
    packed_bit = 0;
    if ((header & 1) == 0 || bit_width == 0) {
      if ((header & 1) != 0) run_left *= 8;
      packed = nullptr;
      repeated = load_unaligned<uint32_t>(in.take((bit_width + 7) / 8)) & ((uint64_t{1} << bit_width) - 1);
    } else if (const uint64_t bytes = run_left * bit_width; bytes <= in.left()) {
      run_left *= 8;
      packed = in.take(bytes);
    } else {
      // Some writers leave out the padding of the last run.
      run_left = in.left() * 8 / bit_width;
      packed = in.take(in.left());
    }
  } while (run_left == 0);
}
}  // namespace skiff::parquet
#endif

HWY_BEFORE_NAMESPACE();
namespace skiff::parquet::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

HWY_INLINE uint32_t packed_value_at(const uint8_t* packed, uint64_t bit, uint64_t mask) {
  return static_cast<uint32_t>((load_unaligned<uint64_t>(packed + (bit / 8)) >> (bit % 8)) & mask);
}

/// Unpacks `count` values, and up to 7 more, from bit `first_bit` of `packed`.
HWY_INLINE void unpack_bits(const uint8_t* packed, uint64_t first_bit, uint32_t width, size_t count,
                            uint32_t* out) {
  const uint64_t mask = (uint64_t{1} << width) - 1;
#if HWY_TARGET != HWY_SCALAR && !HWY_HAVE_SCALABLE && !HWY_TARGET_IS_SVE
  // A lane takes the four bytes that hold its value, then shifts and masks. Eight values fill whole
  // bytes, so the pattern repeats; and each four of them lie within 16 bytes.
  if (width <= 25) {
    const hn::CappedTag<uint32_t, 8> d;
    const hn::Repartition<uint8_t, decltype(d)> bytes;
    const uint32_t low_bit = first_bit % 8;
    const uint32_t high_bit = low_bit + (4 * width);
    const auto steps = hn::Mul(hn::And(hn::Iota(d, 0), hn::Set(d, 3)), hn::Set(d, width));
    const auto unpack = [&](auto source, auto first_bits, uint32_t* to) HWY_ATTR {
      const auto bits = hn::Add(steps, first_bits);
      const auto order =
          hn::Add(hn::Mul(hn::ShiftRight<3>(bits), hn::Set(d, 0x01010101)), hn::Set(d, 0x03020100));
      const auto words = hn::BitCast(d, hn::TableLookupBytes(source, hn::BitCast(bytes, order)));
      hn::StoreU(
          hn::And(hn::Shr(words, hn::And(bits, hn::Set(d, 7))), hn::Set(d, static_cast<uint32_t>(mask))), d,
          to);
    };
    const uint8_t* in = packed + (first_bit / 8);
    for (size_t i = 0; i < count; i += 8, in += width) {
#if HWY_MAX_BYTES >= 32
      const hn::Half<decltype(bytes)> half;
      unpack(hn::Combine(bytes, hn::LoadU(half, in + (high_bit / 8)), hn::LoadU(half, in)),
             hn::ConcatLowerLower(d, hn::Set(d, high_bit % 8), hn::Set(d, low_bit)), out + i);
#else
      unpack(hn::LoadU(bytes, in), hn::Set(d, low_bit), out + i);
      unpack(hn::LoadU(bytes, in + (high_bit / 8)), hn::Set(d, high_bit % 8), out + i + 4);
#endif
    }
    return;
  }
#endif
  for (size_t i = 0; i < count; ++i) out[i] = packed_value_at(packed, first_bit + (i * width), mask);
}

void read_runs(RleDecoder::State& shared, size_t count, uint32_t* out) {
  RleDecoder::State state = shared;
  const hn::CappedTag<uint32_t, 16> d;
  while (count > 0) {
    if (state.run_left == 0) state.start_run();
    const size_t part = std::min<uint64_t>(count, state.run_left);
    if (state.packed != nullptr) {
      unpack_bits(state.packed, state.packed_bit, state.bit_width, part, out);
    } else {
      for (size_t i = 0; i < part; i += hn::Lanes(d)) hn::StoreU(hn::Set(d, state.repeated), d, out + i);
    }
    state.advance(part);
    out += part;
    count -= part;
  }
  shared = state;
}

void pick_from_runs(RleDecoder::State& shared, Picks picks, uint32_t* out) {
  RleDecoder::State state = shared;
  const uint64_t mask = (uint64_t{1} << state.bit_width) - 1;
  const uint64_t end = uint64_t{picks.back()} + 1;
  const uint32_t* pick = picks.data();
  for (uint64_t position = *pick; position < end;) {
    if (state.run_left == 0) state.start_run();
    const uint64_t part = std::min(end - position, state.run_left);
    // The last pick is handled apart, so it bounds the loops and they need no other test.
    const uint64_t stop = std::min(position + part, end - 1);
    const bool has_last = position + part == end;
    if (state.packed != nullptr) {
      const uint64_t origin = state.packed_bit - (position * state.bit_width);
      const auto value = [&](uint64_t at) HWY_ATTR {
        return packed_value_at(state.packed, origin + (at * state.bit_width), mask);
      };
      for (; *pick < stop; ++pick) *out++ = value(*pick);
      if (has_last) *out = value(*pick);
    } else {
      for (; *pick < stop; ++pick) *out++ = state.repeated;
      if (has_last) *out = state.repeated;
    }
    state.advance(part);
    position += part;
  }
  shared = state;
}

void pack_flags(const uint32_t* flags, size_t count, uint64_t* words, size_t first_bit) {
  const hn::CappedTag<uint32_t, 16> d;
  for (size_t i = 0; i < count; i += 64) {
    const size_t part = std::min<size_t>(count - i, 64);
    uint64_t bits = 0;
    for (size_t lane = 0; lane < part; lane += hn::Lanes(d)) {
      uint64_t some = 0;
      hn::StoreMaskBits(d, hn::Ne(hn::LoadU(d, flags + i + lane), hn::Zero(d)),
                        reinterpret_cast<uint8_t*>(&some));
      bits |= some << lane;
    }
    bits &= ~uint64_t{0} >> (64 - part);
    words[(first_bit + i) / 64] |= bits << (first_bit % 64);
    words[((first_bit + i) / 64) + 1] |= bits >> 1 >> (63 - (first_bit % 64));
  }
}

uint32_t find_largest(const uint32_t* values, size_t count) {
  const hn::CappedTag<uint32_t, 16> d;
  auto largest = hn::Zero(d);
  size_t i = 0;
  for (; i + hn::Lanes(d) <= count; i += hn::Lanes(d)) largest = hn::Max(largest, hn::LoadU(d, values + i));
  return hn::ReduceMax(d, hn::Max(largest, hn::LoadN(d, values + i, count - i)));
}
}  // namespace
}  // namespace skiff::parquet::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace skiff::parquet {
HWY_EXPORT(read_runs);
HWY_EXPORT(pick_from_runs);
HWY_EXPORT(pack_flags);
HWY_EXPORT(find_largest);

RleDecoder::RleDecoder(Buffer bytes, uint32_t bit_width)
    : bytes_(std::move(bytes)), state_{.in = ByteCursor(bytes_), .bit_width = bit_width} {
  require(bit_width <= 32, "values are packed in more than 32 bits");
}

RleDecoder RleDecoder::of_packed(Buffer bytes, uint32_t bit_width) {
  RleDecoder decoder(std::move(bytes), bit_width);
  State& state = decoder.state_;
  state.run_left = state.in.left() * 8 / bit_width;
  state.packed = state.in.take(state.in.left());
  return decoder;
}

void RleDecoder::read(size_t count, uint32_t* out) { HWY_DYNAMIC_DISPATCH(read_runs)(state_, count, out); }

void RleDecoder::read_picked(Picks picks, uint32_t* out) {
  const uint32_t first = picks.front();
  const size_t span = picks.back() - first + 1;
  if (span == picks.size()) {
    read(span, out);
  } else if (picks.size() * 6 < span) {
    HWY_DYNAMIC_DISPATCH(pick_from_runs)(state_, picks, out);
  } else {
    const Buffer all = Buffer::of<uint32_t>(span);
    auto* values = all.as<uint32_t>();
    read(span, values);
#pragma GCC unroll 4
    for (const size_t pick : picks) *out++ = values[pick - first];
  }
}

void RleDecoder::skip(size_t count) {
  while (count > 0) {
    if (state_.run_left == 0) state_.start_run();
    const size_t part = std::min<uint64_t>(count, state_.run_left);
    state_.advance(part);
    count -= part;
  }
}

bool RleDecoder::skip_run_of(uint32_t value, size_t count) {
  if (state_.run_left == 0) state_.start_run();
  if (state_.packed != nullptr || state_.repeated != value || state_.run_left < count) return false;
  state_.advance(count);
  return true;
}

void pack_bits(std::span<const uint32_t> flags, uint64_t* words, size_t first_bit) {
  HWY_DYNAMIC_DISPATCH(pack_flags)(flags.data(), flags.size(), words, first_bit);
}

uint32_t largest_of(std::span<const uint32_t> values) {
  return HWY_DYNAMIC_DISPATCH(find_largest)(values.data(), values.size());
}
}  // namespace skiff::parquet
#endif
