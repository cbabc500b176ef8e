#include "codecs/json/document.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <utility>

#include "codecs/byte_masks.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
bool is_json_space(char letter) {
  return letter == ' ' || letter == '\n' || letter == '\r' || letter == '\t';
}

bool is_word_letter(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '$' || letter >= 0x80;
}
}  // namespace

const JsonNode* JsonDocument::parse(std::string_view text) {
  next_ = text.data();
  end_ = next_ + text.size();
  nodes_.clear();
  unescaped_.clear();
  if (unescaped_.capacity() < text.size()) unescaped_.reserve(text.size());
  skip_space();
  blank_ = next_ == end_;
  if (!read_value({}, 0)) return nullptr;
  const JsonNode& root = nodes_[0];
  if (next_ == end_ || root.kind >= JsonKind::kString) return &root;
  return (root.is_number() ? is_json_space(peek()) : !is_word_letter(peek())) ? &root : nullptr;
}

inline bool JsonDocument::take(char letter) {
  if (peek() != letter) return false;
  ++next_;
  return true;
}

bool JsonDocument::take(std::string_view word) {
  if (!std::string_view(next_, end_).starts_with(word)) return false;
  next_ += word.size();
  return true;
}

inline size_t JsonDocument::take_digits() {
  const char* next = next_;
  while (next < end_ && is_ascii_digit(*next)) ++next;
  return next - std::exchange(next_, next);
}

inline void JsonDocument::skip_space() {
  if (next_ < end_ && *next_ > ' ' && *next_ != '/') return;
  do {
    while (is_json_space(peek())) ++next_;
  } while (syntax_.comments && skip_comment());
}

bool JsonDocument::skip_comment() {
  const std::string_view rest(next_, end_);
  if (rest.starts_with("//")) {
    next_ += std::min(rest.find_first_of("\r\n"), rest.size());
    return true;
  }
  const size_t close = rest.starts_with("/*") ? rest.find("*/", 2) : std::string_view::npos;
  if (close == std::string_view::npos) return false;
  next_ += close + 2;
  return true;
}

bool JsonDocument::read_value(std::string_view name, int depth) {
  const size_t index = nodes_.size();
  JsonNode& node = nodes_.emplace_back();
  node.name = name;
  const char first = peek();
  if (first == '"' || first == '\'') {
    node.kind = JsonKind::kString;
    return read_string(node.text);
  }
  if (first != '{' && first != '[') return read_bare_scalar(node);
  node.kind = first == '{' ? JsonKind::kObject : JsonKind::kArray;
  const char* start = next_++;
  if (depth == kMaxDepth || !read_items(first == '{' ? '}' : ']', depth + 1)) return false;
  nodes_[index].extent = static_cast<uint32_t>(nodes_.size() - index);
  nodes_[index].text = {start, next_};
  return true;
}

bool JsonDocument::read_items(char closer, int depth) {
  skip_space();
  if (take(closer)) return true;
  do {
    skip_space();
    std::string_view name;
    if ((closer == '}' && !read_name(name)) || !read_value(name, depth)) return false;
    skip_space();
  } while (take(','));
  return take(closer);
}

inline bool JsonDocument::read_name(std::string_view& name) {
  if (peek() == '"' || peek() == '\'') {
    if (!read_string(name)) return false;
  } else {
    const char* start = next_;
    while (is_word_letter(peek()) || std::string_view("@#*+-").contains(peek())) ++next_;
    name = {start, next_};
    if (!syntax_.unquoted_names || name.empty()) return false;
  }
  skip_space();
  if (!take(':')) return false;
  skip_space();
  return true;
}

bool JsonDocument::read_bare_scalar(JsonNode& node) {
  const char* start = next_;
  if (is_ascii_digit(peek()) || (peek() == '-' && next_ + 1 < end_ && is_ascii_digit(next_[1]))) {
    if (!read_number(node)) return false;
  } else if (take("true") || take("false")) {
    node.kind = JsonKind::kBoolean;
  } else if (!take("null")) {
    node.kind = JsonKind::kReal;
    if (!syntax_.non_numeric_numbers ||
        std::ranges::none_of(kJsonNonNumericNumbers, [&](std::string_view word) { return take(word); }))
      return false;
  }
  node.text = {start, next_};
  return true;
}

bool JsonDocument::read_number(JsonNode& node) {
  take('-');
  const bool zero = peek() == '0';
  size_t digits = take_digits();
  if (zero && digits > 1 && !syntax_.leading_zeros) return false;
  node.kind = JsonKind::kInteger;
  const auto take_real_part = [&] {
    const size_t more = take_digits();
    digits += more;
    node.kind = JsonKind::kReal;
    return more > 0;
  };
  if (take('.') && !take_real_part()) return false;
  if (take('e') || take('E')) {
    if (!take('+')) take('-');
    if (!take_real_part()) return false;
  }
  return digits <= kMaxNumberDigits;
}

inline std::string_view JsonDocument::take_plain(char quote) {
  const char* start = next_;
  next_ = find_special(start, end_, syntax_.control_characters ? 0 : ' ', quote, '\\');
  return {start, next_};
}

inline bool JsonDocument::read_string(std::string_view& text) {
  const char quote = *next_++;
  if (quote == '\'' && !syntax_.single_quotes) return false;
  text = take_plain(quote);
  return take(quote) || read_escaped_rest(quote, text);
}

bool JsonDocument::read_escaped_rest(char quote, std::string_view& text) {
  const size_t start = unescaped_.size();
  unescaped_ += text;
  while (take('\\')) {
    if (!read_escape()) return false;
    unescaped_ += take_plain(quote);
  }
  text = std::string_view(unescaped_).substr(start);
  return take(quote);
}

bool JsonDocument::read_escape() {
  if (next_ == end_) return false;
  const char letter = *next_++;
  if (letter != 'u') {
    const size_t known = std::string_view("\"\\/bfnrt").find(letter);
    unescaped_ += known == std::string_view::npos ? letter : "\"\\/\b\f\n\r\t"[known];
    return known != std::string_view::npos || syntax_.any_escape || (letter == '\'' && syntax_.single_quotes);
  }
  int32_t code = read_code_unit();
  if (code < 0) return false;
  if (const char* after = next_; U16_IS_LEAD(code) && take("\\u")) {
    const int32_t trail = read_code_unit();
    if (U16_IS_TRAIL(trail)) {
      code = U16_GET_SUPPLEMENTARY(code, trail);
    } else {
      next_ = after;
    }
  }
  if (U_IS_SURROGATE(code)) code = '?';  // As Java encodes half a pair.
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code);
  unescaped_.append(bytes.data(), size);
  return true;
}

/// Negative unless four hexadecimal digits follow.
int32_t JsonDocument::read_code_unit() {
  uint16_t unit = 0;
  if (end_ - next_ < 4 || std::from_chars(next_, next_ + 4, unit, 16).ptr != next_ + 4) return -1;
  next_ += 4;
  return unit;
}
}  // namespace skiff
