#include <algorithm>
#include <utility>

#include "sql/grammar.h"
#include "sql/keywords.h"
#include "sql/literal_parser.h"
#include "sql/type_parser.h"
#include "sql/variant_path.h"

namespace skiff {
namespace {
struct BinaryOperator {
  std::string_view symbol;
  std::string_view function;
  int precedence;
};

constexpr BinaryOperator kBinaryOperators[] = {
    {"=", "=", 0},   {"==", "=", 0},    {"<=>", "<=>", 0}, {"<>", "!=", 0},  {"!=", "!=", 0},
    {"<", "<", 0},   {"<=", "<=", 0},   {"!>", "<=", 0},   {">", ">", 0},    {">=", ">=", 0},
    {"!<", ">=", 0}, {"|", "|", 1},     {"^", "^", 2},     {"&", "&", 3},    {"<<", "<<", 4},
    {">>", ">>", 4}, {">>>", ">>>", 4}, {"+", "+", 5},     {"-", "-", 5},    {"||", "concat", 5},
    {"*", "*", 6},   {"/", "/", 6},     {"%", "%", 6},     {"div", "div", 6}};

/// The operator that is next, or null.
const BinaryOperator* binary_operator(const TokenCursor& in) {
  size_t closers = 0;
  while (closers < 3 && in.at(">", closers) && (closers == 0 || in.touches_next(closers - 1))) ++closers;
  for (const BinaryOperator& candidate : kBinaryOperators) {
    if (closers > 1 ? candidate.symbol == std::string(closers, '>') : in.at(candidate.symbol))
      return &candidate;
  }
  return nullptr;
}
}  // namespace

ExprPtr Grammar::named_expression() {
  const size_t first = in_.position();
  const bool was_in_item = std::exchange(in_select_item_, true);
  ExprPtr value = expression();
  in_select_item_ = was_in_item;
  if (!in_.accept("as") && !at_bare_alias()) return value;
  return expr(first,
              UnresolvedAlias{std::move(value), in_.at("(") ? in_.name_list() : std::vector{in_.name()}});
}

Exprs Grammar::expressions() {
  return in_.list([&] { return expression(); });
}

ExprPtr Grammar::expression() {
  const TokenCursor::Nesting nesting(in_);
  const size_t first = in_.position();
  Exprs terms{conjunction()};
  while (in_.accept("or")) terms.push_back(conjunction());
  return terms.size() == 1 ? terms[0] : call(first, "or", std::move(terms));
}

ExprPtr Grammar::conjunction() {
  const size_t first = in_.position();
  Exprs terms{negation()};
  while (in_.accept("and")) terms.push_back(negation());
  return terms.size() == 1 ? terms[0] : call(first, "and", std::move(terms));
}

ExprPtr Grammar::negation() {
  const size_t first = in_.position();
  if (!in_.accept_any({"not", "!"})) return predicate();
  const TokenCursor::Nesting nesting(in_);
  return call(first, "not", {negation()});
}

bool Grammar::accept_not() {
  if (in_.at("!") && !in_.settings().flag("spark.sql.legacy.bangEqualsNot"))
    in_.fail(in_.position(), "SYNTAX_DISCONTINUED.BANG_EQUALS_NOT", "Write NOT here, not `!`.");
  return in_.accept_any({"not", "!"});
}

ExprPtr Grammar::predicate() {
  const size_t first = in_.position();
  ExprPtr value = binary();
  if (in_.accept("is")) return is_predicate(first, value);
  const bool negated = in_.at_any({"not", "!"});
  if (!in_.at_any({"between", "in", "like", "ilike", "rlike", "regexp"}, negated ? 1 : 0)) return value;
  accept_not();
  if (in_.at_any({"like", "ilike"})) return like_predicate(first, value, negated);
  ExprPtr test;
  if (in_.accept("between")) {
    ExprPtr low = binary();
    in_.expect("and");
    test = call(first, "between", {value, low, binary()});
  } else if (in_.accept("in")) {
    test = in_predicate(first, value);
  } else {
    in_.next();
    test = call(first, "rlike", {value, binary()});
  }
  return negated ? call(first, "not", {test}) : test;
}

ExprPtr Grammar::is_predicate(size_t first, const ExprPtr& value) {
  bool negated = accept_not();
  if (in_.accept_any({"null", "unknown"})) return call(first, negated ? "isnotnull" : "isnull", {value});
  ExprPtr other;
  if (in_.accept_all({"distinct", "from"})) {
    negated = !negated;
    other = binary();
  } else if (in_.at_any({"true", "false"})) {
    other = primary();
  } else {
    in_.fail_syntax("NULL, TRUE, FALSE, UNKNOWN or DISTINCT FROM");
  }
  ExprPtr same = call(first, "<=>", {value, other});
  return negated ? call(first, "not", {same}) : same;
}

ExprPtr Grammar::in_predicate(size_t first, const ExprPtr& value) {
  if (in_.at("(") && at_query(1)) {
    const auto* row = value->as<UnresolvedCall>();
    Exprs columns = row && (row->name == "(row)" || row->name == "struct") ? row->arguments : Exprs{value};
    return expr(first, UnresolvedSubquery{SubqueryKind::kIn, parenthesized_query(), std::move(columns)});
  }
  in_.expect("(");
  if (in_.accept(")"))
    in_.fail(first, "INVALID_SQL_SYNTAX.EMPTY_IN_PREDICATE", "IN needs at least one value.");
  Exprs items = expressions();
  in_.expect(")");
  items.insert(items.begin(), value);
  return call(first, "in", std::move(items));
}

ExprPtr Grammar::like_predicate(size_t first, const ExprPtr& value, bool negated) {
  const std::string function = in_.next().text;
  const auto test = [&](Exprs arguments) {
    ExprPtr like = call(first, function, std::move(arguments));
    return negated ? call(first, "not", {like}) : like;
  };
  if (in_.at_any({"any", "some", "all"}) && in_.at("(", 1)) {
    const bool all = in_.next().text == "all";
    in_.next();
    if (in_.accept(")")) in_.fail(first, "_LEGACY_ERROR_TEMP_0064", "LIKE needs at least one pattern.");
    bool literals = true;
    Exprs tests = in_.list([&] {
      const ExprPtr pattern = expression();
      literals = literals && pattern->is<Literal>() && pattern->type.is(TypeId::kString);
      return test({value, pattern});
    });
    in_.expect(")");
    const ExprPtr any = tests.size() == 1 ? tests[0] : call(first, all ? "and" : "or", std::move(tests));
    if (!literals) return any;
    const ExprPtr shown = function == "ilike" ? call(first, "lower", {value}) : value;
    return call(first, "(shown as)",
                {any, call(first, str_cat(negated ? "not" : "", all ? "likeall" : "likeany"), {shown})});
  }
  Exprs arguments{value, binary()};
  if (in_.accept("escape")) {
    std::string escape = in_.string();
    if (std::ranges::count_if(escape, [](char byte) { return (byte & 0xc0) != 0x80; }) != 1)
      in_.fail(first, "INVALID_ESC", "ESCAPE takes one character.");
    arguments.push_back(make_literal(Value::of_string(std::move(escape))));
  }
  return test(std::move(arguments));
}

ExprPtr Grammar::binary(int min_precedence) {
  const size_t first = in_.position();
  ExprPtr left = unary();
  for (const auto* op = binary_operator(in_); op && op->precedence >= min_precedence && !at_pipe();
       op = binary_operator(in_)) {
    in_.seek(in_.position() + (op->symbol.starts_with(">>") ? op->symbol.size() : 1));
    left = call(first, std::string(op->function), {left, binary(op->precedence + 1)});
  }
  return left;
}

ExprPtr Grammar::unary() {
  const size_t first = in_.position();
  if (in_.at_any({"+", "~"}) || (in_.at("-") && !in_.at(TokenKind::kNumber, 1))) {
    const TokenCursor::Nesting nesting(in_);
    const std::string& sign = in_.next().text;
    return call(first, sign == "-" ? "unary-" : sign == "+" ? "positive" : "~", {unary()});
  }
  ExprPtr value = primary();
  while (true) {
    if (in_.accept("[")) {
      ExprPtr key = binary();
      in_.expect("]");
      value = expr(first, UnresolvedExtract{value, key});
    } else if (const auto* name = value->as<UnresolvedName>();
               name && in_.text_from(first).starts_with('(') && in_.accept(".")) {
      UnresolvedName longer = *name;
      longer.parts.push_back(in_.name());
      value = expr(first, std::move(longer));
    } else if (in_.accept(".")) {
      value = expr(first, UnresolvedExtract{value, make_literal(Value::of_string(in_.name()))});
    } else if (in_.accept("::")) {
      value = expr(first, UnresolvedCast{value, read_type(in_)});
    } else if (in_.at("collate") && in_.at_name(1)) {
      in_.next();
      value = call(first, "collate", {value, make_literal(Value::of_string(read_collation_name(in_)))});
    } else if (in_.at(":") && (in_.at_name(1) || in_.at("[", 1))) {
      in_.next();
      value = read_variant_extraction(in_, first, value);
    } else {
      return value;
    }
  }
}

ExprPtr Grammar::primary() {
  const TokenCursor::Nesting nesting(in_);
  const size_t first = in_.position();
  if (auto value = read_literal(in_)) {
    const Type type = value->type();
    const bool null = value->is_null();
    return make_expr(Literal{std::move(*value)}, type, null, in_.origin_from(first));
  }
  if (in_.at_any({"?", ":"})) return parameter();
  if (in_.accept("*")) return star(first, {});
  if (in_.at("(")) return parenthesized();
  if (in_.at("case") && !in_.at_any({",", ")", ".", "from", "as", "="}, 1) && !in_.at(TokenKind::kEnd, 1)) {
    return case_expression();
  }
  if (!in_.at_name()) in_.fail_syntax("an expression");
  if (ExprPtr special = special_call()) return special;
  return name_or_call();
}

ExprPtr Grammar::parenthesized() {
  const size_t first = in_.position();
  if (in_.at("->", in_.closer() + 1)) {
    auto parameters = in_.name_list();
    in_.expect("->");
    return expr(first, UnresolvedLambda{std::move(parameters), expression()});
  }
  if (at_query(1)) return expr(first, UnresolvedSubquery{SubqueryKind::kScalar, parenthesized_query()});
  in_.expect("(");
  Exprs items = in_.list([&] { return named_expression(); });
  if (items.size() == 1 && items[0]->is<UnresolvedAlias>() && !is_variant_extraction(items[0]))
    in_.fail_syntax("','");
  in_.expect(")");
  return items.size() == 1 ? items[0] : call(first, "(row)", std::move(items));
}

ExprPtr Grammar::case_expression() {
  const size_t first = in_.position();
  in_.expect("case");
  const ExprPtr subject = in_.at("when") ? nullptr : expression();
  Exprs arguments;
  do {
    in_.expect("when");
    ExprPtr condition = expression();
    arguments.push_back(subject ? call(first, "=", {subject, condition}) : condition);
    in_.expect("then");
    arguments.push_back(expression());
  } while (in_.at("when"));
  if (in_.accept("else")) arguments.push_back(expression());
  in_.expect("end");
  return call(first, "when", std::move(arguments));
}

ExprPtr Grammar::star(size_t first, std::vector<std::string> target) {
  UnresolvedStar all{.target = std::move(target)};
  if (in_.at("except") && in_.at("(", 1) && !at_query(2)) {
    in_.accept_all({"except", "("});
    all.except = in_.list([&] { return in_.multipart_name(); });
    in_.expect(")");
  }
  return expr(first, std::move(all));
}

ExprPtr Grammar::name_or_call() {
  const size_t first = in_.position();
  const bool spelled = at_identifier_clause();
  // These are reserved words where any are, and yet functions.
  const bool keyword =
      in_.at("(", 1) && in_.at_any({"filter", "left", "right", "any", "some", "time", "collation"});
  const bool clock = in_.at_any({"current_date", "current_timestamp", "current_time", "current_user", "user",
                                 "session_user"}) &&
                     reserves_keywords(in_.settings());
  if (clock && !in_.at("(", 1)) return call(first, in_.next().text, {});
  std::vector<std::string> parts =
      spelled ? identifier_clause() : std::vector{keyword || clock ? in_.next().text : in_.name()};
  if (in_.accept("->")) return expr(first, UnresolvedLambda{std::move(parts), expression()});
  bool quoted = in_.text_from(first).starts_with('`');
  while (!spelled && in_.accept(".")) {
    if (in_.accept("*")) return star(first, std::move(parts));
    quoted = in_.at(TokenKind::kQuotedName);
    parts.push_back(in_.name());
  }
  if (quoted && in_select_item_ && !in_.at("(") &&
      in_.settings().flag("spark.sql.parser.quotedRegexColumnNames"))
    return expr(first, UnresolvedStar{.target = {parts.begin(), parts.end() - 1}, .pattern = parts.back()});
  if (!in_.at("(")) return expr(first, UnresolvedName{std::move(parts)});
  return function_call(first, str_join(parts, ".", std::identity()));
}
}  // namespace skiff
