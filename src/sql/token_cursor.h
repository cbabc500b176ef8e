#pragma once
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "errors/function_ref.h"
#include "errors/spark_error.h"
#include "sql/lexer.h"
#include "types/sql_settings.h"

namespace skiff {
/// The parser's place in one text. Keywords are given in lower case.
class TokenCursor {
 public:
  using Words = std::initializer_list<std::string_view>;

  TokenCursor(std::string_view sql, const SqlSettings& settings);

  const SqlSettings& settings() const { return settings_; }

  size_t position() const { return position_; }
  void seek(size_t position) { position_ = position; }
  const Token& peek(size_t ahead = 0) const {
    return tokens_[std::min(position_ + ahead, tokens_.size() - 1)];
  }
  const Token& next();
  /// How far ahead the `)` of the `(` at `ahead` is.
  size_t closer(size_t ahead = 0) const { return peek(ahead).closer - position_; }

  bool at(std::string_view word, size_t ahead = 0) const;
  bool at(TokenKind kind, size_t ahead = 0) const { return peek(ahead).kind == kind; }
  bool at_any(Words words, size_t ahead = 0) const;
  bool at_name(size_t ahead = 0) const {
    return at(TokenKind::kWord, ahead) || at(TokenKind::kQuotedName, ahead);
  }
  /// Whether no blank follows the token.
  bool touches_next(size_t ahead = 0) const { return peek(ahead).end == peek(ahead + 1).begin; }
  /// Moves on if the word, or all of the words in turn, are next.
  bool accept(std::string_view word) { return accept_all({word}); }
  bool accept_all(Words words);
  bool accept_any(Words words);
  void expect(std::string_view word);
  /// Allows semicolons.
  void expect_end();

  /// Replaces each `:name`, and each `?` as an empty name, for which there is a token. A plain string or
  /// integer so serves wherever a literal does. Called once, before reading.
  void replace_markers(FunctionRef<std::optional<Token>(std::string_view name)> literal_for);

  /// An identifier, as written, or `IDENTIFIER('text')`.
  std::string name();
  std::vector<std::string> multipart_name();
  /// `(a, b)`
  std::vector<std::string> name_list();
  /// Whether `IDENTIFIER('text')` is next, which may stand for any name.
  bool at_spelled_name() const;
  /// One or more string literals, joined.
  std::string string();
  int32_t integer();

  /// `read()` for each item of a list with commas.
  template <class Read>
  auto list(const Read& read) {
    std::vector<decltype(read())> items;
    do items.push_back(read());
    while (accept(","));
    return items;
  }

  /// The text from the token at `first` through the last one read.
  OriginPtr origin_from(size_t first) const;
  std::string_view text_from(size_t first) const;

  /// PARSE_SYNTAX_ERROR at the next token.
  [[noreturn]] void fail_syntax(std::string_view expected = {}) const;
  [[noreturn]] void fail(size_t first, std::string_view condition, std::string_view message) const;

  /// Held while a rule that can contain itself runs.
  class Nesting {
   public:
    explicit Nesting(TokenCursor& cursor);
    Nesting(const Nesting&) = delete;
    ~Nesting() { --cursor_.depth_; }

   private:
    TokenCursor& cursor_;
  };

 private:
  std::vector<std::string> name_parts();

  std::shared_ptr<const std::string> sql_;
  const SqlSettings& settings_;
  std::vector<Token> tokens_;
  size_t position_ = 0;
  int depth_ = 0;
};

SparkError too_complex(std::string_view what, int limit);
}  // namespace skiff
