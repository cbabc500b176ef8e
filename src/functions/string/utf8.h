#pragma once
#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

// Characters of UTF-8 text. A byte that starts no character counts as one, as it does in Spark.
namespace skiff {
/// The bytes of the character at `offset`, cut short by the end of the text.
inline size_t char_bytes(std::string_view text, size_t offset) {
  const auto lead = static_cast<unsigned char>(text[offset]);
  if (lead < 0xc2 || lead > 0xf4) return 1;
  return std::min<size_t>(2 + (lead >= 0xe0 ? 1 : 0) + (lead >= 0xf0 ? 1 : 0), text.size() - offset);
}

/// The last word overlaps the one before it, so only one branch depends on the size.
inline bool is_ascii(std::string_view text) {
  const auto word_at = [&](size_t offset) {
    uint64_t word;
    std::memcpy(&word, text.data() + offset, sizeof word);
    return word;
  };
  uint64_t seen = 0;
  if (text.size() < 8) {
    for (const char letter : text) seen |= static_cast<uint8_t>(letter);
  } else {
    const size_t last = text.size() - 8;
    for (size_t offset = 0; offset < text.size(); offset += 32) {
      for (size_t step = 0; step < 32; step += 8) seen |= word_at(std::min(offset + step, last));
    }
  }
  return (seen & 0x8080808080808080) == 0;
}

inline int64_t count_chars(std::string_view text) {
  if (is_ascii(text)) return static_cast<int64_t>(text.size());
  int64_t count = 0;
  for (size_t offset = 0; offset < text.size(); offset += char_bytes(text, offset)) ++count;
  return count;
}

/// The bytes of the first `count` characters, or of all if there are fewer.
inline size_t prefix_bytes(std::string_view text, int64_t count) {
  size_t offset = 0;
  for (; count > 0 && offset < text.size(); --count) offset += char_bytes(text, offset);
  return offset;
}

/// Positions count characters in a string and bytes in a binary.
struct TextUnits {
  bool binary;

  int64_t length(std::string_view text) const { return binary ? std::ssize(text) : count_chars(text); }
  size_t bytes(std::string_view text, int64_t count) const {
    return binary ? std::clamp<int64_t>(count, 0, std::ssize(text)) : prefix_bytes(text, count);
  }
};

inline std::vector<std::string_view> split_chars(std::string_view text) {
  std::vector<std::string_view> chars;
  for (size_t offset = 0; offset < text.size(); offset += chars.back().size())
    chars.push_back(text.substr(offset, char_bytes(text, offset)));
  return chars;
}
}  // namespace skiff
