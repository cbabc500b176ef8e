#include "sql/token_cursor.h"

#include <algorithm>
#include <charconv>

#include "sql/keywords.h"
#include "sql/parser.h"

namespace skiff {
namespace {
constexpr int kMaxNesting = 2000;
constexpr size_t kMaxQuotedBytes = 100;
}  // namespace

SparkError too_complex(std::string_view what, int limit) {
  return {ErrorKind::kParse, "FAILED_TO_PARSE_TOO_COMPLEX",
          str_cat("The statement has more than ", limit, " ", what, ". Split it into views.")};
}

TokenCursor::TokenCursor(std::string_view sql, const SqlSettings& settings)
    : sql_(std::make_shared<const std::string>(sql)), settings_(settings) {
  tokens_ =
      tokenize(sql, {.double_quoted_names =
                         settings.ansi && settings_.flag("spark.sql.ansi.doubleQuotedIdentifiers", false),
                     .raw_strings = settings_.flag("spark.sql.parser.escapedStringLiterals", false),
                     .doubled_quotes = !settings.flag("spark.sql.legacy.consecutiveStringLiterals.enabled")});
}

const Token& TokenCursor::next() {
  if (at(TokenKind::kEnd)) fail_syntax();
  return tokens_[position_++];
}

bool TokenCursor::at(std::string_view word, size_t ahead) const {
  const Token& token = peek(ahead);
  return token.kind <= TokenKind::kSymbol && token.text == word;
}

bool TokenCursor::at_any(Words words, size_t ahead) const {
  return std::ranges::any_of(words, [&](std::string_view word) { return at(word, ahead); });
}

bool TokenCursor::accept_all(Words words) {
  size_t ahead = 0;
  for (const std::string_view word : words) {
    if (!at(word, ahead++)) return false;
  }
  position_ += ahead;
  return true;
}

bool TokenCursor::accept_any(Words words) {
  if (!at_any(words)) return false;
  ++position_;
  return true;
}

void TokenCursor::expect(std::string_view word) {
  if (!accept(word)) fail_syntax(str_cat("'", word, "'"));
}

void TokenCursor::expect_end() {
  while (at(";")) ++position_;
  if (!at(TokenKind::kEnd)) fail_syntax();
}

void TokenCursor::replace_markers(FunctionRef<std::optional<Token>(std::string_view name)> literal_for) {
  std::vector<Token> replaced;
  std::vector<size_t> new_index(tokens_.size());
  for (size_t i = 0; i < tokens_.size(); ++i) {
    // In `v:field` and `STRUCT<a:INT>` the colon follows a name closely.
    const bool named = at(":", i) && at_name(i + 1) && !(i > 0 && at_name(i - 1) && touches_next(i - 1));
    std::optional<Token> literal = at("?", i) ? literal_for("") : std::nullopt;
    if (named) {
      const Token& name = peek(i + 1);
      literal = literal_for(name.kind == TokenKind::kWord ? sql_->substr(name.begin, name.end - name.begin)
                                                          : name.text);
    }
    new_index[i] = replaced.size();
    if (literal) {
      literal->begin = tokens_[i].begin;
      literal->end = tokens_[named ? ++i : i].end;
    }
    replaced.push_back(literal.value_or(tokens_[i]));
  }
  for (Token& token : replaced) token.closer = new_index[token.closer];
  tokens_ = std::move(replaced);
}

bool TokenCursor::at_spelled_name() const {
  if (!at("identifier") || !at("(", 1) || closer(1) == 2) return false;
  for (size_t ahead = 2; ahead < closer(1); ++ahead) {
    if (!at(TokenKind::kString, ahead)) return false;
  }
  return !settings_.flag("spark.sql.legacy.identifierClause");
}

std::vector<std::string> TokenCursor::name_parts() {
  if (at_spelled_name()) {
    position_ += 2;
    const std::string text = string();
    expect(")");
    return parse_identifier(text);
  }
  if (!at_name()) fail_syntax("a name");
  if (at(TokenKind::kWord) && reserves_keywords(settings_)) {
    const auto keyword = keywords().find(peek().text);
    if (keyword != keywords().end() && keyword->second) fail_syntax("a name that is not a reserved word");
  }
  const Token& token = next();
  if (token.kind == TokenKind::kQuotedName) return {token.text};
  std::string written(text_from(position_ - 1));
  if (std::ranges::any_of(written, [](unsigned char letter) { return letter >= 0x80; })) {
    fail(position_ - 1, "INVALID_IDENTIFIER", str_cat("The name ", written, " needs backticks around it."));
  }
  return {std::move(written)};
}

std::string TokenCursor::name() {
  const size_t first = position_;
  std::vector<std::string> parts = name_parts();
  if (parts.size() > 1) fail(first, "IDENTIFIER_TOO_MANY_NAME_PARTS", "A name without dots is needed here.");
  return std::move(parts[0]);
}

std::vector<std::string> TokenCursor::multipart_name() {
  std::vector<std::string> parts;
  do parts.append_range(name_parts());
  while (accept("."));
  return parts;
}

std::vector<std::string> TokenCursor::name_list() {
  expect("(");
  auto names = list([&] { return name(); });
  expect(")");
  return names;
}

std::string TokenCursor::string() {
  if (!at(TokenKind::kString)) fail_syntax("a string");
  std::string text;
  while (at(TokenKind::kString)) text += next().text;
  return text;
}

int32_t TokenCursor::integer() {
  const std::string& text = peek().text;
  int32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (!at(TokenKind::kNumber) || error != std::errc() || *end != '\0') fail_syntax("an integer");
  ++position_;
  return number;
}

OriginPtr TokenCursor::origin_from(size_t first) const {
  const size_t last = position_ > first ? position_ - 1 : first;
  return std::make_shared<const Origin>(Origin{sql_, tokens_[first].begin, tokens_[last].end});
}

std::string_view TokenCursor::text_from(size_t first) const {
  if (position_ <= first) return {};
  return std::string_view(*sql_).substr(tokens_[first].begin,
                                        tokens_[position_ - 1].end - tokens_[first].begin);
}

void TokenCursor::fail_syntax(std::string_view expected) const {
  const Token& token = peek();
  const size_t size = std::min<size_t>(token.end - token.begin, kMaxQuotedBytes);
  const std::string found =
      at(TokenKind::kEnd) ? "end of input" : str_cat("'", sql_->substr(token.begin, size), "'");
  const std::string hint = expected.empty() ? "" : str_cat(": expected ", expected);
  throw SparkError(ErrorKind::kParse, "PARSE_SYNTAX_ERROR", str_cat("Unexpected ", found, hint, "."),
                   {{"error", found}, {"hint", hint}})
      .at(origin_from(position_));
}

void TokenCursor::fail(size_t first, std::string_view condition, std::string_view message) const {
  throw SparkError(ErrorKind::kParse, condition, message).at(origin_from(first));
}

TokenCursor::Nesting::Nesting(TokenCursor& cursor) : cursor_(cursor) {
  if (cursor.depth_ == kMaxNesting) throw too_complex("levels of nesting", kMaxNesting);
  ++cursor.depth_;
}
}  // namespace skiff
