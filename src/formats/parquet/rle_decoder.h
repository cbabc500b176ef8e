#pragma once
#include <cstdint>
#include <span>

#include "formats/parquet/byte_cursor.h"

namespace skiff::parquet {
/// Some of the next values of a stream: those at `positions[i] - positions[0]`, which ascend.
using Picks = std::span<const uint32_t>;

/// Reads the format's mix of repeated and bit-packed runs, which holds levels and dictionary codes.
/// An output needs a Buffer's padding after it, which may be overwritten.
class RleDecoder {
 public:
  RleDecoder() = default;
  RleDecoder(Buffer bytes, uint32_t bit_width);
  /// Reads bytes that are one bit-packed run with no header.
  static RleDecoder of_packed(Buffer bytes, uint32_t bit_width);

  void read(size_t count, uint32_t* out);
  /// Reads the picked values, which are not none, and stops after the last.
  void read_picked(Picks picks, uint32_t* out);
  void skip(size_t count);
  /// Skips `count` values if they are one run of `value`, and says whether it did.
  bool skip_run_of(uint32_t value, size_t count);
  /// No value read so far is larger.
  uint32_t bound() const { return static_cast<uint32_t>((uint64_t{1} << state_.bit_width) - 1); }

  /// Public for the kernels, which are compiled once for each instruction set.
  struct State {
    ByteCursor in;
    uint32_t bit_width = 0;
    uint32_t repeated = 0;
    const uint8_t* packed = nullptr;  ///< Null in a repeated run.
    uint64_t packed_bit = 0;
    uint64_t run_left = 0;

    void start_run();
    void advance(uint64_t count) {
      run_left -= count;
      packed_bit += count * bit_width;
    }
  };

 private:
  Buffer bytes_;
  State state_;
};

/// Sets bit `first_bit + i` of `words` where `flags[i]` is not 0. Both are in Buffers.
void pack_bits(std::span<const uint32_t> flags, uint64_t* words, size_t first_bit);

/// 0 for none.
uint32_t largest_of(std::span<const uint32_t> values);
}  // namespace skiff::parquet
