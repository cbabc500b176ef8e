#pragma once
#include <cstdint>
#include <cstring>

#include "formats/parquet/damage.h"
#include "memory/buffer.h"
#include "memory/unaligned.h"

namespace skiff::parquet {
/// Reads forward through bytes of a Buffer that outlives it. Running out of them is damage.
class ByteCursor {
 public:
  ByteCursor() = default;
  explicit ByteCursor(const Buffer& bytes) : next_(bytes.as()), end_(next_ + bytes.size()) {}

  size_t left() const { return static_cast<size_t>(end_ - next_); }
  const uint8_t* take(uint64_t bytes) {
    require(bytes <= left(), "a page or footer ends too soon");
    return std::exchange(next_, next_ + bytes);
  }
  uint8_t byte() { return *take(1); }
  uint64_t varint() {
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const uint8_t part = byte();
      value |= uint64_t{part & 0x7fU} << shift;
      if (part < 0x80) return value;
    }
    damaged("a number is too long");
  }
  int64_t zigzag() {
    const uint64_t value = varint();
    return static_cast<int64_t>((value >> 1) ^ -(value & 1));
  }

 private:
  const uint8_t* next_ = nullptr;
  const uint8_t* end_ = nullptr;
};

/// Splits the first `bytes` off `rest`.
inline Buffer take_front(Buffer& rest, size_t bytes) {
  ByteCursor(rest).take(bytes);
  Buffer front = rest.slice(0, bytes);
  rest = rest.slice(bytes, rest.size() - bytes);
  return front;
}
}  // namespace skiff::parquet
