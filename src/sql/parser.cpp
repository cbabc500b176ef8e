#include "sql/parser.h"

#include <algorithm>

#include "plan/rewrite.h"
#include "sql/grammar.h"
#include "sql/type_parser.h"

namespace skiff {
namespace {
constexpr int kMaxHeight = 5000;
constexpr size_t kMaxSubstitutedBytes = size_t{128} << 20;

/// Replaces `${key}` by that setting, or by nothing if it is not set. Spark does so inside strings too.
std::string substitute_settings(std::string_view sql, const SqlSettings& settings) {
  const auto& values = settings.overrides;
  if (const auto on = values.find("spark.sql.variable.substitute");
      on != values.end() && on->second == "false")
    return std::string(sql);
  std::string out;
  for (size_t open = sql.find("${"); open != std::string_view::npos; open = sql.find("${")) {
    const size_t close = sql.find_first_of("} \t\r\n", open);
    if (close == std::string_view::npos) break;
    std::string_view key = sql.substr(open + 2, close - open - 2);
    const bool reference = sql[close] == '}' && !key.empty();
    out += sql.substr(0, reference ? open : close + 1);
    sql.remove_prefix(close + 1);
    if (!reference) continue;
    for (const std::string_view prefix : {"spark:", "sparkconf:", "hiveconf:", "hivevar:"}) {
      if (key.starts_with(prefix)) key.remove_prefix(prefix.size());
    }
    if (key.starts_with("env:") || key.starts_with("system:"))
      throw unsupported(str_cat("${", key, "} in SQL"));
    auto found = values.find(key);
    if (found == values.end()) found = values.find(str_cat("hivevar:", key));
    if (found != values.end()) out += found->second;
    if (out.size() > kMaxSubstitutedBytes) throw too_complex("bytes", kMaxSubstitutedBytes);
  }
  return out.append(sql);
}

std::optional<Token> token_of(const ExprPtr& parameter) {
  const auto* literal = parameter ? parameter->as<Literal>() : nullptr;
  if (!literal || literal->value.is_null()) return std::nullopt;
  const Value& value = literal->value;
  if (value.type() == TypeId::kString) return Token{TokenKind::kString, value.bytes()};
  if (value.type() == TypeId::kInt && value.as_long() >= 0)
    return Token{TokenKind::kNumber, str_cat(value.as_long())};
  return std::nullopt;
}
}  // namespace

Grammar::Grammar(std::string_view sql, const SqlSettings& settings, const SqlParameters& parameters)
    : in_(substitute_settings(sql, settings), settings), parameters_(parameters) {
  size_t markers = 0;
  std::vector<size_t> unreplaced;
  in_.replace_markers([&](std::string_view name) {
    ExprPtr value;
    if (const auto found = parameters.named.find(name); found != parameters.named.end())
      value = found->second;
    if (name.empty() && markers++ < parameters.positional.size()) value = parameters.positional[markers - 1];
    std::optional<Token> token = token_of(value);
    if (name.empty() && !token) unreplaced.push_back(markers - 1);
    return token;
  });
  for (size_t token = 0; !in_.at(TokenKind::kEnd, token); ++token) {
    if (in_.at("?", token)) parameter_of_token_.emplace(token, unreplaced[parameter_of_token_.size()]);
  }
}

PlanPtr Grammar::whole_statement() {
  if (in_.at(TokenKind::kEnd)) in_.fail(0, "PARSE_EMPTY_STATEMENT", "The statement is empty.");
  PlanPtr parsed = statement();
  in_.expect_end();
  return parsed;
}

ExprPtr Grammar::whole_expression() {
  ExprPtr parsed = named_expression();
  in_.expect_end();
  return parsed;
}

void Grammar::measure(const TreeNode& node) {
  int height = 0;
  const auto visit = [&](const auto& child) { height = std::max(height, heights_[child.get()] + 1); };
  for_each_expr(node, visit);
  for_each_plan(node, visit);
  if (height > kMaxHeight) throw too_complex("operators that feed one another", kMaxHeight);
  heights_[&node] = height;
}

ExprPtr Grammar::call(size_t first, std::string name, Exprs arguments) {
  return expr(first, UnresolvedCall{std::move(name), std::move(arguments)});
}

ExprPtr Grammar::parameter() {
  const size_t first = in_.position();
  if (in_.next().text == "?") {
    const size_t index = parameter_of_token_.at(first);
    if (index < parameters_.positional.size()) return parameters_.positional[index];
  } else if (const auto found = parameters_.named.find(in_.name()); found != parameters_.named.end()) {
    return found->second;
  }
  throw SparkError(ErrorKind::kAnalysis, "UNBOUND_SQL_PARAMETER",
                   str_cat("No value was given for the parameter ", in_.text_from(first), "."))
      .at(in_.origin_from(first));
}

bool Grammar::at_identifier_clause() const { return in_.at("identifier") && in_.at("(", 1); }

std::vector<std::string> Grammar::object_name() {
  return at_identifier_clause() && !in_.at_spelled_name() ? identifier_clause() : in_.multipart_name();
}

std::vector<std::string> Grammar::identifier_clause() {
  const size_t first = in_.position();
  in_.accept_all({"identifier", "("});
  const ExprPtr written = expression();
  in_.expect(")");
  std::optional<Value> text;
  if (const auto* literal = written->as<Literal>()) {
    text = literal->value;
  } else if (deferred_identifiers_) {
    return {str_cat("deferred", ++*deferred_identifiers_)};
  } else if (parameters_.evaluate) {
    text = parameters_.evaluate(written);
  }
  if (text && text->type().is(TypeId::kString) && !text->is_null()) return parse_identifier(text->bytes());
  const std::string_view fault = !text                              ? "NOT_CONSTANT"
                                 : text->type().is(TypeId::kString) ? "NULL"
                                                                    : "WRONG_TYPE";
  throw SparkError(ErrorKind::kAnalysis, str_cat("NOT_A_CONSTANT_STRING.", fault),
                   "IDENTIFIER takes a constant string.")
      .at(in_.origin_from(first));
}

std::string Grammar::checked_name() {
  const size_t first = in_.position();
  std::string name = in_.name();
  refuse_hyphen(first);
  return name;
}

void Grammar::refuse_hyphen(size_t first) const {
  if (in_.at("-") && in_.at_name(1))
    in_.fail(first, "INVALID_IDENTIFIER", "A name with a hyphen needs backticks around it.");
}

bool Grammar::at_bare_alias() const {
  if (!in_.at(TokenKind::kWord)) return in_.at_name();
  if (in_.at("do")) return !deferred_identifiers_;
  if (in_.at("insert")) return !in_.at_any({"into", "overwrite"}, 1);
  if (in_.at_any({"approx", "exact"})) return !in_.at("nearest", 1);
  if (in_.at_any({"group", "order", "sort", "cluster", "distribute"})) return !in_.at("by", 1);
  if (in_.at_any(
          {"where", "having", "qualify", "window", "limit", "offset", "pivot", "unpivot", "tablesample"})) {
    return in_.at(TokenKind::kEnd, 1) || in_.at_any({",", ")", ";", "from"}, 1);
  }
  return !in_.at_any({"anti", "cross", "except", "from", "full", "inner", "intersect", "join", "lateral",
                      "left", "minus", "natural", "on", "right", "select", "semi", "union", "using"});
}

PlanPtr parse_statement(std::string_view sql, const SqlSettings& settings, const SqlParameters& parameters) {
  return Grammar(sql, settings, parameters).whole_statement();
}

ExprPtr parse_expression(std::string_view sql, const SqlSettings& settings) {
  const SqlParameters none;
  return Grammar(sql, settings, none).whole_expression();
}

Type parse_type(std::string_view sql, const SqlSettings& settings) {
  TokenCursor in(sql, settings);
  const bool qualified_type = (in.at("interval") && interval_field_named(in.peek(1).text)) ||
                              in.at_any({"collate", "with", "without"}, 1);
  const bool columns = (in.at_name(1) || in.at(":", 1)) && !qualified_type;
  Type type = columns ? Type::structure(read_columns(in)) : read_type(in);
  in.expect_end();
  return type;
}

std::vector<std::string> parse_identifier(std::string_view sql) {
  const SqlSettings settings;
  TokenCursor in(sql, settings);
  if (in.at(TokenKind::kEnd)) in.fail(0, "PARSE_EMPTY_STATEMENT", "The name is empty.");
  auto parts = in.multipart_name();
  in.expect_end();
  return parts;
}

std::vector<std::string> parse_column_name(std::string_view name) {
  const auto require = [&](bool holds) {
    if (holds) return;
    throw SparkError(ErrorKind::kAnalysis, "INVALID_ATTRIBUTE_NAME_SYNTAX",
                     str_cat("The dots and backticks in the column name ", name, " do not pair up."));
  };
  std::vector<std::string> parts(1);
  bool quoted = false;
  for (size_t i = 0; i < name.size(); ++i) {
    const bool last = i + 1 == name.size();
    if (quoted && name.substr(i).starts_with("``")) {
      parts.back() += name[i++];
    } else if (name[i] == '`') {
      require(quoted ? last || name[i + 1] == '.' : parts.back().empty());
      quoted = !quoted;
    } else if (name[i] == '.' && !quoted) {
      require(i > 0 && !last && name[i - 1] != '.');
      parts.emplace_back();
    } else {
      parts.back() += name[i];
    }
  }
  require(!quoted);
  return parts;
}
}  // namespace skiff
