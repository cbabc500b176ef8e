#pragma once
#include <concepts>
#include <string>
#include <string_view>

namespace skiff {
inline void str_append(std::string& out, std::string_view text) { out += text; }
inline void str_append(std::string& out, char letter) { out += letter; }
template <std::integral T>
void str_append(std::string& out, T number) {
  out += std::to_string(number);
}

/// Joins texts, characters and integers. It compiles in a fraction of the time that <format> takes.
template <class... Parts>
std::string str_cat(const Parts&... parts) {
  std::string out;
  (str_append(out, parts), ...);
  return out;
}

/// The texts that `text_of` gives for `items`, with `separator` between them.
template <class Items, class Fn>
std::string str_join(const Items& items, std::string_view separator, const Fn& text_of) {
  std::string out;
  std::string_view before;
  for (const auto& item : items) {
    out += before;
    out += text_of(item);
    before = separator;
  }
  return out;
}

/// Lower case for names and keywords; bytes beyond ASCII stay as they are.
inline std::string ascii_lower(std::string_view text) {
  std::string out(text);
  for (char& letter : out) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter + ('a' - 'A'));
  }
  return out;
}
}  // namespace skiff
