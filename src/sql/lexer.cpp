#include "sql/lexer.h"

#include <unicode/uchar.h>
#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "errors/spark_error.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
constexpr std::string_view kLongSymbols[] = {"<=>", "<=", ">=", "<>", "!=", "==", "!<",
                                             "!>",  "||", "|>", "->", "=>", "::", "<<"};

void append_code_point(std::string& out, uint32_t code_point) {
  char bytes[U8_MAX_LENGTH];
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, U_IS_SURROGATE(code_point) || code_point > 0x10ffff ? '?' : code_point);
  out.append(bytes, size);
}

/// The number that exactly `digits` digits spell after `prefix`.
std::optional<uint32_t> escape_number(std::string_view text, std::string_view prefix, size_t digits,
                                      int base) {
  if (!text.starts_with(prefix) || text.size() < prefix.size() + digits) return std::nullopt;
  const char* first = text.data() + prefix.size();
  uint32_t number = 0;
  if (std::from_chars(first, first + digits, number, base).ptr != first + digits) return std::nullopt;
  return number;
}

/// Decodes the escape that `text` starts with, and gives its length.
size_t decode_escape(std::string_view text, std::string& out) {
  if (const auto unit = escape_number(text, "\\u", 4, 16)) {
    const auto trail = escape_number(text.substr(6), "\\u", 4, 16);
    const bool pair = U16_IS_LEAD(*unit) && trail && U16_IS_TRAIL(*trail);
    append_code_point(out, pair ? U16_GET_SUPPLEMENTARY(*unit, *trail) : *unit);
    return pair ? 12 : 6;
  }
  if (const auto code_point = escape_number(text, "\\U", 8, 16)) {
    append_code_point(out, *code_point);
    return 10;
  }
  if (const auto octal = escape_number(text, "\\", 3, 8); octal && *octal < 0x80) {
    out += static_cast<char>(*octal);
    return 4;
  }
  constexpr std::string_view kLetters = "0bnrtZ";
  constexpr char kControls[] = "\0\b\n\r\t\x1a";
  const size_t control = kLetters.find(text[1]);
  if (text[1] == '%' || text[1] == '_') out += '\\';  // LIKE still needs these.
  out += control == std::string_view::npos ? text[1] : kControls[control];
  return 2;
}

class Lexer {
 public:
  Lexer(std::string_view sql, LexerOptions options) : sql_(sql), options_(options) {}

  std::vector<Token> run() && {
    std::vector<size_t> open;
    while (skip_blanks()) {
      read_token();
      const Token& token = tokens_.back();
      if (token.kind != TokenKind::kSymbol) continue;
      if (token.text == "(") open.push_back(tokens_.size() - 1);
      if (token.text == ")" && !open.empty()) {
        tokens_[open.back()].closer = tokens_.size() - 1;
        open.pop_back();
      }
    }
    add(TokenKind::kEnd, "", at_);
    for (const size_t index : open) tokens_[index].closer = tokens_.size() - 1;
    return std::move(tokens_);
  }

 private:
  char letter(size_t index) const { return index < sql_.size() ? sql_[index] : '\0'; }
  bool sees(std::string_view text) const { return sql_.substr(at_).starts_with(text); }

  /// The end of the character at `index` if `test` holds for it, else `index`.
  template <class Test>
  size_t past(size_t index, const Test& test) const {
    if (index >= sql_.size()) return index;
    size_t next = index;
    UChar32 code_point = 0;
    U8_NEXT_OR_FFFD(sql_.data(), next, sql_.size(), code_point);
    return test(code_point) ? next : index;
  }
  size_t past_word_letter(size_t index) const {
    return past(index, [](UChar32 code_point) { return code_point == '_' || u_isalnum(code_point); });
  }
  size_t past_digits(size_t index) const {
    while (is_ascii_digit(letter(index))) ++index;
    return index;
  }

  void add(TokenKind kind, std::string text, size_t end) {
    tokens_.push_back({kind, std::move(text), static_cast<int32_t>(at_), static_cast<int32_t>(end)});
    at_ = end;
  }
  void add_as_written(TokenKind kind, size_t end) {
    add(kind, ascii_lower(sql_.substr(at_, end - at_)), end);
  }

  bool sees_hint() const { return sees("/*+") && !tokens_.empty() && tokens_.back().text == "select"; }

  /// Whether a token follows.
  bool skip_blanks() {
    while (at_ < sql_.size()) {
      if (const size_t next = past(at_, u_isUWhiteSpace); next > at_) {
        at_ = next;
      } else if (sees("--")) {
        while (at_ < sql_.size() && !sees("\n") && !sees("\r")) at_ += sees("\\\n") ? 2 : 1;
      } else if (sees("/*") && !sees_hint()) {
        skip_bracketed_comment();
      } else {
        return true;
      }
    }
    return false;
  }

  void skip_bracketed_comment() {
    at_ += 2;
    for (int depth = 1; depth > 0;) {
      if (at_ >= sql_.size()) {
        throw SparkError(ErrorKind::kParse, "UNCLOSED_BRACKETED_COMMENT", "A /* comment has no */.");
      }
      const int change = static_cast<int>(sees("/*") && !sees("/*+")) - static_cast<int>(sees("*/"));
      depth += change;
      at_ += change == 0 ? 1 : 2;
    }
  }

  void read_token() {
    const char first = letter(at_);
    const bool raw = (first == 'r' || first == 'R') && (letter(at_ + 1) == '\'' || letter(at_ + 1) == '"');
    if ((raw || first == '\'' || first == '"' || first == '`') && read_quoted(raw)) return;
    if (read_number()) return;
    size_t end = at_;
    while (past_word_letter(end) > end) end = past_word_letter(end);
    if (end > at_) return add_as_written(TokenKind::kWord, end);

    if (sees_hint() || (in_hint_ && sees("*/"))) {
      in_hint_ = !in_hint_;
      return add_as_written(TokenKind::kSymbol, at_ + (in_hint_ ? 3 : 2));
    }
    for (const std::string_view symbol : kLongSymbols) {
      if (sees(symbol)) return add_as_written(TokenKind::kSymbol, at_ + symbol.size());
    }
    add_as_written(TokenKind::kSymbol, past(at_, [](UChar32) { return true; }));
  }

  /// False if the quote is never closed.
  bool read_quoted(bool raw) {
    size_t index = at_ + (raw ? 1 : 0);
    const char quote = sql_[index++];
    if (unclosed_.contains(quote)) return false;
    const bool name = !raw && (quote == '`' || (quote == '"' && options_.double_quoted_names));
    std::string text;
    while (index < sql_.size()) {
      if (sql_[index] == quote &&
          (raw || letter(index + 1) != quote || (!name && !options_.doubled_quotes))) {
        add(name ? TokenKind::kQuotedName : TokenKind::kString, std::move(text), index + 1);
        return true;
      }
      if (sql_[index] != '\\' || raw || name || index + 1 == sql_.size()) {
        text += sql_[index];
        index += sql_[index] == quote ? 2 : 1;
      } else if (options_.raw_strings) {
        text += sql_.substr(index, 2);
        index += 2;
      } else {
        index += decode_escape(sql_.substr(index), text);
      }
    }
    unclosed_ += quote;
    return false;
  }

  /// False for a name that only starts like a number, such as `1st`.
  bool read_number() {
    size_t end = past_digits(at_);
    const size_t integer_end = end;
    if (letter(end) == '.' && (end > at_ || is_ascii_digit(letter(end + 1)))) end = past_digits(end + 1);
    if (end == at_) return false;
    if (letter(end) == 'e' || letter(end) == 'E') {
      const size_t digits = end + (letter(end + 1) == '+' || letter(end + 1) == '-' ? 2 : 1);
      if (is_ascii_digit(letter(digits))) end = past_digits(digits);
    }
    const std::string suffix = ascii_lower(sql_.substr(end, 2));
    if (suffix == "bd") {
      end += 2;
    } else if (std::string_view(end == integer_end ? "dflsy" : "df").contains(suffix.c_str()[0])) {
      ++end;
    }
    if (past_word_letter(end) > end) return false;
    add_as_written(TokenKind::kNumber, end);
    return true;
  }

  std::string_view sql_;
  LexerOptions options_;
  size_t at_ = 0;
  bool in_hint_ = false;
  std::string unclosed_;  ///< Quotes that were searched for in vain, so that no text is searched twice.
  std::vector<Token> tokens_;
};
}  // namespace

std::vector<Token> tokenize(std::string_view sql, LexerOptions options) { return Lexer(sql, options).run(); }
}  // namespace skiff
