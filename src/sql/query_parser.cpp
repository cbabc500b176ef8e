#include <algorithm>
#include <set>
#include <utility>

#include "sql/grammar.h"
#include "sql/grouping_sets.h"

namespace skiff {
namespace {
SortKeys ascending(const Exprs& keys) {
  SortKeys sort_keys;
  for (const ExprPtr& key : keys) sort_keys.push_back({key});
  return sort_keys;
}
}  // namespace

bool Grammar::at_query(size_t ahead) const {
  for (; in_.at("(", ahead); ++ahead) {
    if (!in_.at_any({")", "union", "intersect", "except", "minus", "order", "limit", "offset", "sort",
                     "cluster", "distribute", "|>"},
                    in_.closer(ahead) + 1)) {
      return false;
    }
  }
  return in_.at_any({"select", "with", "values", "table", "from"}, ahead) &&
         !in_.at_any({")", ",", ".", "="}, ahead + 1);
}

PlanPtr Grammar::query() {
  const TokenCursor::Nesting nesting(in_);
  if (in_.at("with")) return with_query();
  const size_t first = in_.position();
  const size_t outer_select = select_start_;
  PlanPtr result = limited(first, ordering(first, set_operations(false)));
  while (at_pipe()) result = pipe_step(first, result);
  select_start_ = outer_select;
  return result;
}

PlanPtr Grammar::parenthesized_query() {
  in_.expect("(");
  PlanPtr result = query();
  in_.expect(")");
  return result;
}

UnresolvedWith Grammar::with_clause() {
  in_.expect("with");
  UnresolvedWith with{.recursive = !in_.at_any({"as", "("}, 1) && in_.accept("recursive")};
  std::set<std::string> names;
  with.tables = in_.list([&] {
    const size_t start = in_.position();
    const std::string name = in_.name();
    if (!names.insert(ascii_lower(name)).second) {
      in_.fail(start, "DUPLICATED_CTE_NAMES", str_cat("WITH defines ", name, " twice."));
    }
    const auto columns = in_.at("(") && !at_query(1) ? in_.name_list() : std::vector<std::string>{};
    std::optional<int64_t> max_levels;
    if (in_.accept_all({"max", "recursion", "level"})) max_levels = in_.integer();
    if (max_levels && !with.recursive)
      in_.fail(start, "_LEGACY_ERROR_TEMP_0035", "MAX RECURSION LEVEL needs WITH RECURSIVE.");
    in_.accept("as");
    const PlanPtr table = parenthesized_query();
    return CommonTable{name, columns.empty() ? table : plan(start, UnresolvedRename{table, "", columns}),
                       max_levels};
  });
  return with;
}

PlanPtr Grammar::with_query() {
  const size_t first = in_.position();
  UnresolvedWith with = with_clause();
  with.body = query();
  return plan(first, std::move(with));
}

UnresolvedSetOperation Grammar::set_operator() {
  using enum UnresolvedSetOperation::Kind;
  const std::string& word = in_.next().text;
  UnresolvedSetOperation operation{word == "intersect" ? kIntersect : word == "union" ? kUnion : kExcept};
  operation.all = !in_.accept("distinct") && in_.accept("all");
  return operation;
}

PlanPtr Grammar::set_operations(bool intersections) {
  using Kind = UnresolvedSetOperation::Kind;
  const size_t first = in_.position();
  const bool level = in_.settings().flag("spark.sql.legacy.setopsPrecedence.enabled");
  const auto operand = [&] { return intersections || level ? query_primary() : set_operations(true); };
  PlanPtr left = operand();
  while (((intersections || level) && in_.at("intersect")) ||
         (!intersections && in_.at_any({"union", "except", "minus"}))) {
    UnresolvedSetOperation operation = set_operator();
    operation.inputs = {left, operand()};
    // A long chain of UNION ALL stays flat.
    while (operation.kind == Kind::kUnion && operation.all && in_.accept_all({"union", "all"})) {
      operation.inputs.push_back(operand());
    }
    left = plan(first, std::move(operation));
  }
  return left;
}

PlanPtr Grammar::query_primary() {
  const size_t first = in_.position();
  if (in_.at("(")) return parenthesized_query();
  if (in_.accept("table")) return plan(first, UnresolvedRelation{object_name()});
  if (in_.at("values")) return aliased(first, values());
  if (!in_.accept("from")) return select(first, nullptr);
  PlanPtr from = from_clause();
  return in_.at("select") ? select(first, from) : from;
}

PlanPtr Grammar::select(size_t first, PlanPtr from) {
  select_start_ = in_.position();
  if (!in_.accept("select")) in_.fail_syntax("a query");
  std::vector<UnresolvedHint> block_hints = hints();
  if (in_.at("transform") && in_.at("(", 1) && in_.at_any({"using", "row"}, in_.closer(1) + 1)) {
    throw unsupported("SELECT TRANSFORM");
  }
  UnresolvedSelect block{.ordinals = in_.settings().flag("spark.sql.groupByOrdinal", true)};
  if (!in_.at_any({",", "from"}, 1)) block.distinct = !in_.accept("all") && in_.accept("distinct");
  block.items = in_.list([&] { return named_expression(); });
  if (!from && in_.accept("from")) from = from_clause();
  const auto one_row_if_none = [&] {
    if (!from) from = plan(first, UnresolvedSelect{});
  };
  if (in_.at("lateral")) one_row_if_none();
  from = lateral_views(first, from);
  if (in_.accept("where")) {
    one_row_if_none();
    from = plan(first, UnresolvedFilter{from, expression()});
  }
  block.input = from;
  if (in_.accept_all({"group", "by"})) block.grouping = group_by();
  if (in_.accept("having")) block.having = expression();
  if (block.having && block.grouping.kind == Grouping::Kind::kNone &&
      in_.settings().flag("spark.sql.legacy.parser.havingWithoutGroupByAsWhere")) {
    const ExprPtr condition = std::exchange(block.having, nullptr);
    return plan(first, UnresolvedFilter{plan(first, std::move(block)), condition});
  }
  skip_window_clause();
  if (in_.accept("qualify")) block.qualify = expression();
  PlanPtr result = plan(first, std::move(block));
  for (; !block_hints.empty(); block_hints.pop_back()) {
    block_hints.back().input = result;
    result = plan(first, block_hints.back());
  }
  return result;
}

std::vector<UnresolvedHint> Grammar::hints() {
  std::vector<UnresolvedHint> found;
  if (!in_.accept("/*+")) return found;
  while (!in_.accept("*/")) {
    if (at_identifier_clause()) in_.fail_syntax("a hint");
    found.push_back({.name = in_.name()});
    if (in_.accept("(")) {
      found.back().parameters = arguments();
      in_.expect(")");
    }
    in_.accept(",");
  }
  return found;
}

std::vector<size_t> Grammar::grouping_set(Grouping& grouping) {
  if (!in_.at("(") || at_query(1) || !in_.at_any({",", ")"}, in_.closer() + 1)) {
    return {key_index(grouping, expression())};
  }
  in_.next();
  auto set =
      in_.at(")") ? std::vector<size_t>{} : in_.list([&] { return key_index(grouping, expression()); });
  in_.expect(")");
  return set;
}

/// Empty unless ROLLUP, CUBE or GROUPING SETS is next.
GroupingSets Grammar::grouping_element(Grouping& grouping) {
  const TokenCursor::Nesting nesting(in_);
  GroupingSets sets;
  if (in_.accept_all({"grouping", "sets", "("})) {
    do {
      const GroupingSets nested = grouping_element(grouping);
      sets.append_range(nested.empty() ? GroupingSets{grouping_set(grouping)} : nested);
      if (sets.size() > kMaxGroupingSets) throw too_complex("grouping sets", kMaxGroupingSets);
    } while (in_.accept(","));
  } else if (in_.at_any({"rollup", "cube"}) && in_.at("(", 1)) {
    const size_t first = in_.position();
    const auto expand = in_.next().text == "cube" ? cube : roll_up;
    in_.next();
    const GroupingSets parts = in_.list([&] { return grouping_set(grouping); });
    if (std::ranges::any_of(parts, &std::vector<size_t>::empty)) {
      in_.fail(first, "_LEGACY_ERROR_TEMP_0051", "ROLLUP and CUBE take no empty set.");
    }
    sets = expand(parts);
  } else {
    return sets;
  }
  in_.expect(")");
  return sets;
}

Grouping Grammar::group_by() {
  if (in_.at("all") && !in_.at_any({",", ".", "("}, 1)) {
    in_.next();
    return {Grouping::Kind::kAll};
  }
  Grouping grouping{Grouping::Kind::kSets};
  if (in_.accept_all({"(", ")"})) return grouping;
  GroupingSets plain_keys;
  std::vector<GroupingSets> factors;
  do {
    factors.push_back(grouping_element(grouping));
    if (!factors.back().empty()) continue;
    plain_keys.push_back({key_index(grouping, expression())});
    factors.back() = {plain_keys.back()};
  } while (in_.accept(","));

  if (factors.size() > plain_keys.size()) {
    grouping.sets = {{}};
    for (const GroupingSets& factor : factors) grouping.sets = cross(grouping.sets, factor);
  } else if (in_.accept_all({"with", "rollup"})) {
    grouping.sets = roll_up(plain_keys);
  } else if (in_.accept_all({"with", "cube"})) {
    grouping.sets = cube(plain_keys);
  } else if (in_.at("grouping")) {
    grouping.sets = grouping_element(grouping);
  }
  return grouping;
}

/// Each use has read its definition already.
void Grammar::skip_window_clause() {
  if (!in_.accept("window")) return;
  std::set<std::string> names;
  do {
    const size_t first = in_.position();
    if (!names.insert(ascii_lower(in_.name())).second) {
      in_.fail(first, "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION",
               str_cat("WINDOW defines ", in_.text_from(first), " twice."));
    }
    in_.expect("as");
    window_spec();
  } while (in_.accept(","));
}

PlanPtr Grammar::ordering(size_t first, PlanPtr input) {
  const bool ordinals = in_.settings().flag("spark.sql.orderByOrdinal", true);
  SortKeys order, cluster, distribute, sort;
  if (in_.accept_all({"order", "by"})) order = sort_keys();
  if (in_.accept_all({"cluster", "by"})) cluster = ascending(expressions());
  if (in_.accept_all({"distribute", "by"})) distribute = ascending(expressions());
  if (in_.accept_all({"sort", "by"})) sort = sort_keys();
  if (!order.empty() + !cluster.empty() + (!distribute.empty() || !sort.empty()) > 1) {
    in_.fail(first, "UNSUPPORTED_FEATURE.COMBINATION_QUERY_RESULT_CLAUSES",
             "ORDER BY and CLUSTER BY go with no other ordering or distribution.");
  }
  if (!cluster.empty()) distribute = sort = cluster;
  if (!order.empty()) input = plan(first, UnresolvedSort{input, order, true, ordinals});
  if (!distribute.empty())
    input = plan(first, UnresolvedRepartition{input, Partitioning::kById, {}, distribute});
  if (!sort.empty()) input = plan(first, UnresolvedSort{input, sort, false, ordinals && cluster.empty()});
  skip_window_clause();
  return input;
}

PlanPtr Grammar::limited(size_t first, PlanPtr input) {
  if (in_.accept_all({"limit", "all"})) input = plan(first, UnresolvedHint{input, "limit all"});
  UnresolvedLimit limit{input};
  if (in_.accept("limit")) limit.count = expression();
  if (in_.accept("offset")) limit.offset = expression();
  return limit.count || limit.offset ? plan(first, std::move(limit)) : input;
}
}  // namespace skiff
