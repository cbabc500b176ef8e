#include "plan/unresolved_pipes.h"
#include "sql/grammar.h"

namespace skiff {
namespace {
using Kind = UnresolvedPipe::Kind;
}  // namespace

bool Grammar::at_pipe() const {
  if (in_.at("|>")) return true;
  return in_.at("|") &&
         in_.at_any(
             {"select",  "extend",      "set",       "drop",   "as",     "where",     "pivot", "unpivot",
              "join",    "tablesample", "inner",     "cross",  "left",   "right",     "full",  "semi",
              "natural", "anti",        "union",     "except", "minus",  "intersect", "order", "distribute",
              "sort",    "cluster",     "aggregate", "limit",  "offset", "window"},
             1) &&
         !(in_.at_any({"left", "right"}, 1) && in_.at("(", 2)) &&
         in_.settings().flag("spark.sql.parser.singleCharacterPipeOperator.enabled", true);
}

PlanPtr Grammar::pipe_step(size_t first, PlanPtr input) {
  in_.next();
  input = plan(first, UnresolvedPipe{input, Kind::kSeal});
  if (in_.at("select")) return select(first, input);
  if (in_.accept("extend"))
    return plan(first, UnresolvedPipe{input, Kind::kExtend, in_.list([&] { return named_expression(); })});
  if (in_.accept("set")) return pipe_set(first, input);
  if (in_.accept("drop")) {
    UnresolvedStar rest{.except = in_.list([&] { return in_.multipart_name(); })};
    return plan(first, UnresolvedSelect{input, {expr(first, std::move(rest))}});
  }
  if (in_.accept("as")) return plan(first, UnresolvedRename{input, checked_name()});
  if (in_.accept("where")) {
    select_start_ = in_.position();
    PlanPtr kept = plan(first, UnresolvedFilter{input, expression()});
    if (in_.at("window"))
      in_.fail(first, "NOT_ALLOWED_IN_PIPE_OPERATOR_WHERE.WINDOW_CLAUSE", "WHERE takes no WINDOW clause.");
    return kept;
  }
  if (in_.at_any({"pivot", "unpivot"})) {
    const bool pivoting = in_.next().text == "pivot";
    PlanPtr turned = pivoting ? pivot(first, input) : unpivot(first, input);
    if (in_.at(pivoting ? "unpivot" : "pivot"))
      in_.fail(first, "NOT_ALLOWED_IN_FROM.UNPIVOT_WITH_PIVOT",
               "PIVOT and UNPIVOT each need their own step.");
    return turned;
  }
  if (in_.at("tablesample")) return sampled(first, input);
  if (in_.accept("aggregate")) return pipe_aggregate(first, input);
  if (in_.at_any({"union", "intersect", "except", "minus"})) {
    UnresolvedSetOperation operation = set_operator();
    operation.inputs = {input, query_primary()};
    return plan(first, std::move(operation));
  }
  if (PlanPtr joined = join(first, input)) return joined;
  return pipe_organized(first, input);
}

PlanPtr Grammar::pipe_set(size_t first, PlanPtr input) {
  do {
    std::vector<std::string> name = in_.multipart_name();
    if (name.size() > 1) in_.fail(first, "_LEGACY_ERROR_TEMP_0035", "SET assigns whole columns, not fields.");
    in_.expect("=");
    input =
        plan(first, UnresolvedPipe{input, Kind::kSet, {expr(first, UnresolvedAlias{expression(), name})}});
  } while (in_.accept(","));
  return input;
}

PlanPtr Grammar::pipe_aggregate(size_t first, const PlanPtr& input) {
  UnresolvedPipe node{input, Kind::kAggregate};
  const auto items = [&] { return in_.list([&] { return named_expression(); }); };
  const auto refuse_if = [&](bool found) {
    if (!found) return;
    in_.fail(first, "UNSUPPORTED_FEATURE.PIPE_OPERATOR_AGGREGATE_UNSUPPORTED_CASE",
             "AGGREGATE groups by a plain list of keys.");
  };
  if (in_.at(TokenKind::kEnd) || in_.at_any({")", ";", "|>"}))
    in_.fail(first, "_LEGACY_ERROR_TEMP_0035", "AGGREGATE needs aggregates or GROUP BY.");
  if (!in_.at("group") || !in_.at("by", 1)) node.items = items();
  if (in_.accept_all({"group", "by"})) {
    refuse_if(in_.at("all") || (in_.at_any({"rollup", "cube"}) && in_.at("(", 1)) || in_.at("sets", 1));
    node.keys = items();
    refuse_if(in_.at_any({"sets", "with", "rollup", "cube"}) || in_.at("sets", 1));
  }
  return plan(first, std::move(node));
}

PlanPtr Grammar::pipe_organized(size_t first, const PlanPtr& input) {
  const size_t start = in_.position();
  PlanPtr ordered = ordering(first, input);
  ordered = ordering(first, ordered);  // Spark's grammar lets a second one follow without `|>`.
  if (ordered != input && in_.at_any({"limit", "offset"})) {
    in_.fail(start, "MULTIPLE_QUERY_RESULT_CLAUSES_WITH_PIPE_OPERATORS",
             "An ordering and a LIMIT each need their own step.");
  }
  ordered = limited(first, ordered);
  if (in_.position() == start) in_.fail_syntax("a step of a pipe");
  return ordered;
}
}  // namespace skiff
