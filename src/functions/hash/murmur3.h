#pragma once
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace skiff {
/// The 32-bit Murmur3 hash, a word at a time.
struct Murmur3 {
  using Hash = uint32_t;

  static Hash mix(Hash hash, uint32_t word) {
    return (std::rotl(hash ^ (std::rotl(word * 0xcc9e2d51U, 15) * 0x1b873593U), 13) * 5) + 0xe6546b64U;
  }
  static Hash finish(Hash hash, size_t bytes) {
    hash ^= static_cast<uint32_t>(bytes);
    hash = (hash ^ (hash >> 16)) * 0x85ebca6bU;
    hash = (hash ^ (hash >> 13)) * 0xc2b2ae35U;
    return hash ^ (hash >> 16);
  }
  static Hash of_int(uint32_t value, Hash seed) { return finish(mix(seed, value), 4); }
  static Hash of_long(uint64_t value, Hash seed) {
    return finish(mix(mix(seed, static_cast<uint32_t>(value)), static_cast<uint32_t>(value >> 32)), 8);
  }
  /// Spark departs from the standard here: each byte after the last whole word is mixed as a signed word.
  static Hash of_bytes(std::string_view bytes, Hash seed) {
    size_t offset = 0;
    for (uint32_t word = 0; offset + 4 <= bytes.size(); offset += 4) {
      std::memcpy(&word, bytes.data() + offset, 4);
      seed = mix(seed, word);
    }
    for (; offset < bytes.size(); ++offset) seed = mix(seed, static_cast<int8_t>(bytes[offset]));
    return finish(seed, bytes.size());
  }
};
}  // namespace skiff
