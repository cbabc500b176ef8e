#include "plan/python_tables.h"
#include "sql/grammar.h"
#include "sql/type_parser.h"

namespace skiff {
namespace {
ExprPtr text_literal(std::string text) { return make_literal(Value::of_string(std::move(text))); }

bool at_datetime_unit(const TokenCursor& in, size_t ahead) {
  return in.at_any({"year", "quarter", "month", "week", "day", "dayofyear", "hour", "minute", "second",
                    "millisecond", "microsecond"},
                   ahead);
}
}  // namespace

bool Grammar::call_holds(std::string_view word) const {
  for (size_t ahead = 2; ahead < in_.closer(1); ++ahead) {
    if (in_.at("(", ahead)) ahead = in_.closer(ahead);
    if (in_.at(word, ahead) && !in_.at("distinct", ahead - 1)) return true;
  }
  return false;
}

ExprPtr Grammar::special_call() {
  if (!in_.at("(", 1) || !in_.at(TokenKind::kWord)) return nullptr;
  const size_t first = in_.position();
  const auto open = [&] { in_.seek(first + 2); };
  const auto close = [&](std::string function, Exprs arguments) {
    in_.expect(")");
    return call(first, std::move(function), std::move(arguments));
  };
  const auto after = [&](std::string_view word) {
    in_.expect(word);
    return binary();
  };

  if (in_.at_any({"cast", "try_cast"})) {
    const auto mode = in_.at("cast") ? UnresolvedCast::Mode::kSession : UnresolvedCast::Mode::kTry;
    open();
    ExprPtr child = expression();
    in_.expect("as");
    const Type target = read_type(in_);
    in_.expect(")");
    return expr(first, UnresolvedCast{child, target, mode});
  }
  if (in_.at("exists") && at_query(2)) {
    in_.next();
    return expr(first, UnresolvedSubquery{SubqueryKind::kExists, parenthesized_query()});
  }
  if (in_.at("struct")) {
    open();
    return close("struct", in_.at(")") ? Exprs{} : in_.list([&] { return named_expression(); }));
  }
  if (in_.at("extract") && in_.at("from", 3)) {
    open();
    return close("extract", {text_literal(in_.at_name() ? in_.name() : in_.string()), after("from")});
  }
  if (in_.at("position") && call_holds("in")) {
    open();
    return close("locate", {binary(), after("in")});
  }
  if (in_.at_any({"substr", "substring"}) && call_holds("from")) {
    open();
    Exprs arguments{binary(), after("from")};
    if (in_.accept_any({"for", ","})) arguments.push_back(binary());
    return close("substring", std::move(arguments));
  }
  if (in_.at("overlay") && call_holds("placing")) {
    open();
    Exprs arguments{binary(), after("placing"), after("from")};
    if (in_.accept("for")) arguments.push_back(binary());
    return close("overlay", std::move(arguments));
  }
  if (in_.at("trim") && call_holds("from")) return trim_call();

  const bool adds = in_.at_any({"timestampadd", "dateadd", "date_add"});
  if ((adds || in_.at_any({"timestampdiff", "datediff", "date_diff", "timediff"})) && in_.at(",", 3) &&
      (at_datetime_unit(in_, 2) || in_.at(TokenKind::kString, 2))) {
    // With two arguments, `date_add(day, 1)` is the ordinary function of a column.
    in_.seek(first + 4);
    Exprs arguments = expressions();
    if (arguments.size() == 2) {
      const size_t end = in_.position();
      open();
      if (in_.at(TokenKind::kString)) {
        in_.fail(first, "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
                 "The unit is a word without quotes, such as DAY.");
      }
      arguments.insert(arguments.begin(), text_literal(in_.name()));
      in_.seek(end);
      return close(adds ? "timestampadd" : "timestampdiff", std::move(arguments));
    }
    const size_t end = in_.position();
    in_.seek(first);
    std::string function = in_.name();
    open();
    arguments.insert(arguments.begin(), primary());
    in_.seek(end);
    return close(std::move(function), std::move(arguments));
  }
  return nullptr;
}

ExprPtr Grammar::trim_call() {
  const size_t first = in_.position();
  in_.accept_all({"trim", "("});
  const char* function = in_.at("leading") ? "ltrim" : in_.at("trailing") ? "rtrim" : "trim";
  in_.accept_any({"both", "leading", "trailing"});
  Exprs arguments;
  if (!in_.at("from")) arguments.push_back(binary());
  in_.expect("from");
  arguments.push_back(binary());
  in_.expect(")");
  return call(first, function, std::move(arguments));
}

ExprPtr Grammar::argument() {
  const size_t first = in_.position();
  if (!in_.at("=>", 1)) return in_.at("table") && in_.at("(", 1) ? table_argument() : expression();
  std::string name = in_.name();
  in_.next();
  if (in_.at("=>", 1)) in_.fail_syntax("a value");
  return expr(first, NamedArgument{std::move(name), argument()});
}

ExprPtr Grammar::table_argument() {
  const size_t first = in_.position();
  in_.accept_all({"table", "("});
  const PlanPtr table = at_query(0) ? query() : plan(first, UnresolvedRelation{object_name()});
  in_.expect(")");
  UnresolvedTableArgument argument{table};
  argument.single_partition = in_.accept_all({"with", "single", "partition"});
  // Several keys stand in parentheses, as a comma would begin the next argument.
  const auto keys = [&](const auto& read) {
    const size_t start = in_.position();
    if (in_.accept("(")) {
      auto several = in_.list(read);
      if (in_.accept(")") && in_.at_any({")", ",", "order", "sort"})) return several;
      in_.seek(start);
    }
    return std::vector{read()};
  };
  if (!argument.single_partition &&
      (in_.accept_all({"partition", "by"}) || in_.accept_all({"distribute", "by"})))
    argument.partition = keys([&] { return expression(); });
  if ((argument.single_partition || !argument.partition.empty()) &&
      (in_.accept_all({"order", "by"}) || in_.accept_all({"sort", "by"})))
    argument.order = keys([&] { return sort_key(); });
  return expr(first, UnresolvedSubquery{SubqueryKind::kScalar, plan(first, std::move(argument))});
}

Exprs Grammar::arguments() {
  return in_.at(")") ? Exprs{} : in_.list([&] { return argument(); });
}

ExprPtr Grammar::function_call(size_t first, std::string name) {
  UnresolvedCall function{std::move(name)};
  const auto read_null_treatment = [&] {
    if (in_.accept_all({"ignore", "nulls"})) function.ignore_nulls = true;
    if (in_.accept_all({"respect", "nulls"})) function.ignore_nulls = false;
  };
  in_.expect("(");
  if (!in_.at_any({")", ",", "."}, 1)) function.distinct = !in_.accept("all") && in_.accept("distinct");
  function.arguments = arguments();
  read_null_treatment();
  in_.expect(")");
  if (in_.accept_all({"within", "group", "(", "order", "by"})) {
    function.within_group = sort_keys();
    in_.expect(")");
  }
  if (in_.accept_all({"filter", "(", "where"})) {
    function.filter = expression();
    in_.expect(")");
  }
  read_null_treatment();
  ExprPtr called = expr(first, std::move(function));
  if (!in_.at("over") || !(in_.at("(", 1) || (in_.at_name(1) && !in_.at("from", 1)))) return called;
  in_.next();
  return expr(first, UnresolvedWindow{called, window_spec()});
}

WindowSpec Grammar::window_spec() {
  const TokenCursor::Nesting nesting(in_);
  if (!in_.accept("(")) return named_window();
  WindowSpec spec;
  if (in_.at_name() && in_.at(")", 1)) spec = named_window();
  if (in_.accept_all({"partition", "by"}) || in_.accept_all({"distribute", "by"}) ||
      in_.accept_all({"cluster", "by"})) {
    spec.partition = expressions();
  }
  if (in_.accept_all({"order", "by"}) || in_.accept_all({"sort", "by"})) spec.order = sort_keys();
  if (in_.at_any({"rows", "range"})) {
    spec.frame = in_.next().text == "rows" ? WindowSpec::Frame::kRows : WindowSpec::Frame::kRange;
    const bool between = in_.accept("between");
    spec.lower = frame_bound();
    if (between) {
      in_.expect("and");
      spec.upper = frame_bound();
    }
  }
  in_.expect(")");
  return spec;
}

WindowSpec Grammar::named_window() {
  const size_t use = in_.position();
  const std::string name = in_.name();
  const size_t resume = in_.position();
  bool in_clause = false;
  for (in_.seek(select_start_); !in_.at(TokenKind::kEnd) && !in_.at(")"); in_.next()) {
    if (in_.position() > use && (in_.at("select") || at_pipe())) break;
    if (in_.at("(")) in_.seek(in_.peek().closer);
    if (in_.at(TokenKind::kEnd)) break;
    in_clause = in_clause || (in_.at("window") && (in_.at("as", 2) || in_.at("identifier", 1)));
    const bool spelled = in_.at_spelled_name();
    if (in_clause && in_.at("as", spelled ? 4 : 1) &&
        ascii_lower(in_.peek(spelled ? 2 : 0).text) == ascii_lower(name)) {
      in_.seek(in_.position() + (spelled ? 5 : 2));
      WindowSpec spec = window_spec();
      in_.seek(resume);
      return spec;
    }
  }
  in_.seek(resume);
  throw SparkError(ErrorKind::kAnalysis, "MISSING_WINDOW_SPECIFICATION",
                   str_cat("No WINDOW clause defines ", name, "."))
      .at(in_.origin_from(use));
}

UnresolvedBound Grammar::frame_bound() {
  using Kind = UnresolvedBound::Kind;
  if (in_.accept_all({"unbounded", "preceding"})) return {Kind::kUnboundedPreceding};
  if (in_.accept_all({"unbounded", "following"})) return {Kind::kUnboundedFollowing};
  if (in_.accept_all({"current", "row"})) return {Kind::kCurrentRow};
  ExprPtr offset = binary();
  if (in_.accept("preceding")) return {Kind::kPreceding, offset};
  in_.expect("following");
  return {Kind::kFollowing, offset};
}

SortKey Grammar::sort_key() {
  SortKey key{expression()};
  key.ascending = in_.accept("asc") || !in_.accept("desc");
  key.nulls_first =
      in_.accept_all({"nulls", "first"}) || (!in_.accept_all({"nulls", "last"}) && key.ascending);
  return key;
}

SortKeys Grammar::sort_keys() {
  return in_.list([&] { return sort_key(); });
}
}  // namespace skiff
