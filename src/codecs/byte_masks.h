#pragma once
#include <bit>
#include <cstdint>
#include <cstring>

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

// Finds bytes many at a time, with the instructions that every processor of an architecture has.
namespace skiff {
using Bytes16 = uint8_t __attribute__((vector_size(16)));

inline Bytes16 load_bytes(const char* data) {
  Bytes16 bytes;
  std::memcpy(&bytes, data, sizeof(bytes));
  return bytes;
}

/// The top bit of each of 16 bytes, such as those of a comparison.
template <class Lanes>
uint64_t top_bits(Lanes lanes) {
#if defined(__x86_64__)
  return static_cast<uint32_t>(_mm_movemask_epi8(reinterpret_cast<__m128i>(lanes)));
#else
  uint64_t words[2];
  std::memcpy(words, &lanes, sizeof(words));
  const auto gather = [](uint64_t word) { return ((word & 0x8080808080808080) * 0x0002040810204081) >> 56; };
  return gather(words[0]) | (gather(words[1]) << 8);
#endif
}

class Bytes64 {
 public:
  explicit Bytes64(const char* data) { std::memcpy(parts_, data, sizeof(parts_)); }

  /// A bit for each byte that is one of the letters.
  template <class... Letters>
  uint64_t equal_to(Letters... letters) const {
    uint64_t bits = 0;
    for (int i = 0; i < 4; ++i)
      bits |= top_bits(((parts_[i] == static_cast<uint8_t>(letters)) | ...)) << (16 * i);
    return bits;
  }

 private:
  Bytes16 parts_[4];
};

/// Each bit tells whether an odd number of the bits up to it are set.
inline uint64_t prefix_parity(uint64_t bits) {
  for (int shift = 1; shift < 64; shift *= 2) bits ^= bits << shift;
  return bits;
}

/// The first byte that is below `lowest` or one of the letters; `end` if there is none.
template <class... Letters>
const char* find_special(const char* next, const char* end, uint8_t lowest, Letters... letters) {
  for (; end - next >= 16; next += 16) {
    const Bytes16 bytes = load_bytes(next);
    if (const uint64_t bits = top_bits(((bytes < lowest) | ... | (bytes == static_cast<uint8_t>(letters)))))
      return next + std::countr_zero(bits);
  }
  while (next < end && static_cast<uint8_t>(*next) >= lowest && ((*next != letters) && ...)) ++next;
  return next;
}

inline bool is_ascii(const char* next, const char* end) {
  Bytes16 seen{};
  for (; end - next >= 16; next += 16) seen |= load_bytes(next);
  uint8_t rest = 0;
  for (; next < end; ++next) rest |= static_cast<uint8_t>(*next);
  return top_bits(seen) == 0 && rest < 0x80;
}
}  // namespace skiff
