#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace skiff {
enum class TokenKind : uint8_t {
  kWord,    ///< A keyword or an identifier, in lower case.
  kSymbol,  ///< Also any character that has no meaning. `>>` is two tokens, since it may close two types.
  kQuotedName,
  kString,  ///< With its escapes decoded.
  kNumber,  ///< With its suffix, in lower case.
  kEnd,
};

struct Token {
  TokenKind kind;
  std::string text;
  int32_t begin;
  int32_t end;
  size_t closer = 0;  ///< For `(`, the index of its `)`, or of the last token if it has none.
};

struct LexerOptions {
  bool double_quoted_names = false;
  bool raw_strings = false;
  bool doubled_quotes =
      true;  ///< Whether `''` within a string is a quote, and not its end and another's start.
};

/// The last token is kEnd. Throws only for a comment that is never closed.
std::vector<Token> tokenize(std::string_view sql, LexerOptions options);
}  // namespace skiff
