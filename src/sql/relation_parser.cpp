#include "plan/unresolved_ranked_joins.h"
#include "sql/grammar.h"
#include "types/real_text.h"
#include "types/text_cursor.h"

namespace skiff {
PlanPtr Grammar::from_clause() {
  const size_t first = in_.position();
  PlanPtr from = joins(first, relation_primary());
  while (in_.accept(",")) {
    const bool lateral = in_.accept("lateral");
    PlanPtr right = relation_primary();
    if (in_.settings().ansi && in_.settings().flag("spark.sql.ansi.relationPrecedence"))
      right = joins(first, right);
    from = plan(first, UnresolvedJoin{from, right, JoinKind::kInner, nullptr, {}, false, lateral});
    // In Spark a comma binds as tightly as JOIN, so a later ON sees every relation before it.
    from = joins(first, from);
  }
  from = lateral_views(first, from);
  if (in_.at_any({"pivot", "unpivot"})) {
    in_.fail(first,
             in_.at("pivot") ? "NOT_ALLOWED_IN_FROM.LATERAL_WITH_PIVOT"
                             : "NOT_ALLOWED_IN_FROM.LATERAL_WITH_UNPIVOT",
             "PIVOT and UNPIVOT cannot follow LATERAL VIEW. Put that in a subquery.");
  }
  return from;
}

std::optional<JoinKind> Grammar::join_kind() {
  JoinKind kind = JoinKind::kInner;
  if (in_.accept_all({"left", "semi"}) || in_.accept("semi")) {
    kind = JoinKind::kSemi;
  } else if (in_.accept_all({"left", "anti"}) || in_.accept("anti")) {
    kind = JoinKind::kAnti;
  } else if (in_.at_any({"left", "right", "full"})) {
    const std::string& side = in_.next().text;
    kind = side == "left" ? JoinKind::kLeft : side == "right" ? JoinKind::kRight : JoinKind::kFull;
    in_.accept("outer");
  } else if (!in_.accept_any({"inner", "cross"}) && !in_.at("join")) {
    return std::nullopt;
  }
  in_.expect("join");
  return kind;
}

PlanPtr Grammar::joins(size_t first, PlanPtr left) {
  while (true) {
    left = pivots(first, left);
    PlanPtr joined = join(first, left);
    if (!joined) return left;
    left = std::move(joined);
  }
}

PlanPtr Grammar::nearest_join(size_t first, const UnresolvedJoin& join) {
  const int64_t count = in_.at("by") ? 1 : in_.integer();
  in_.expect("by");
  const bool greatest = in_.accept("similarity");
  if (!greatest) in_.expect("distance");
  if (join.lateral)
    in_.fail(first, "UNSUPPORTED_FEATURE.LATERAL_JOIN_NEAREST_BY", "NEAREST takes no LATERAL.");
  return plan(first, UnresolvedNearestJoin{join.left, join.right, join.kind, expression(), count, greatest});
}

PlanPtr Grammar::join(size_t first, const PlanPtr& left) {
  const size_t start = in_.position();
  const bool natural = in_.accept("natural");
  const bool cross = in_.at("cross");
  const auto kind = join_kind();
  if (!kind && natural) in_.fail_syntax("'join'");
  if (!kind) return nullptr;
  UnresolvedJoin join{.left = left, .kind = *kind, .natural = natural, .lateral = in_.accept("lateral")};
  join.right = relation_primary();
  if (!natural && (in_.accept_all({"approx", "nearest"}) || in_.accept_all({"exact", "nearest"}))) {
    if (cross)
      in_.fail(start, "NEAREST_BY_JOIN.UNSUPPORTED_JOIN_TYPE", "NEAREST needs an inner or left join.");
    return nearest_join(first, join);
  }
  if (!natural && in_.accept("on")) {
    join.condition = expression();
  } else if (!natural && in_.accept("using")) {
    join.using_columns = in_.name_list();
  }
  if (join.lateral && !join.using_columns.empty()) {
    in_.fail(start, "UNSUPPORTED_FEATURE.LATERAL_JOIN_USING", "A lateral join cannot have USING.");
  }
  if (natural && (cross || join.lateral)) {
    in_.fail(start, "INCOMPATIBLE_JOIN_TYPES", "A natural join is neither a cross join nor lateral.");
  }
  if (join.lateral && *kind != JoinKind::kInner && *kind != JoinKind::kLeft) {
    in_.fail(start, "INVALID_LATERAL_JOIN_TYPE", "A lateral join is an inner, cross or left join.");
  }
  return plan(first, std::move(join));
}

PlanPtr Grammar::lateral_views(size_t first, PlanPtr input) {
  while (in_.accept_all({"lateral", "view"})) {
    const size_t start = in_.position();
    const JoinKind kind = in_.accept("outer") ? JoinKind::kLeft : JoinKind::kInner;
    UnresolvedTableFunction function{in_.name()};
    in_.expect("(");
    function.arguments = arguments();
    in_.expect(")");
    UnresolvedRename view{plan(start, std::move(function))};
    if (!in_.at("as")) view.name = in_.name();
    if (in_.accept("as") || at_bare_alias()) view.columns = in_.list([&] { return in_.name(); });
    input = plan(first, UnresolvedJoin{input, plan(start, std::move(view)), kind, nullptr, {}, false, true});
  }
  return input;
}

PlanPtr Grammar::relation_primary() {
  const TokenCursor::Nesting nesting(in_);
  const size_t first = in_.position();
  in_.accept("lateral");  // Before the first relation there is nothing to refer to.
  PlanPtr relation;
  if (in_.at("values") && at_query(0) && !in_.at(TokenKind::kEnd, 1)) return aliased(first, values());
  if (in_.at("(") && at_query(1)) {
    relation = parenthesized_query();
    if (!in_.at("as") && !at_bare_alias()) {
      relation = plan(first, UnresolvedRename{relation, "__auto_generated_subquery_name"});
    }
  } else if (in_.accept("(")) {
    relation = joins(first, relation_primary());
    in_.expect(")");
  } else {
    auto parts = object_name();
    if (in_.accept("(")) {
      Exprs given = arguments();
      in_.expect(")");
      relation =
          plan(first, UnresolvedTableFunction{str_join(parts, ".", std::identity()), std::move(given)});
    } else if (in_.at("of", in_.at("for") ? 3 : 2) && in_.at("as", in_.at("for") ? 2 : 1)) {
      throw unsupported("time travel");
    } else {
      refuse_hyphen(first);
      relation = plan(first, UnresolvedRelation{std::move(parts)});
    }
  }
  return aliased(first, sampled(first, relation));
}

PlanPtr Grammar::values() {
  const size_t first = in_.position();
  in_.expect("values");
  auto rows = in_.list([&] {
    const ExprPtr row = expression();
    const auto* cells = row->as<UnresolvedCall>();
    return cells && (cells->name == "(row)" || cells->name == "struct") ? cells->arguments : Exprs{row};
  });
  return plan(first, UnresolvedValues{std::move(rows)});
}

PlanPtr Grammar::sampled(size_t first, PlanPtr input) {
  if (in_.accept_all({"tablesample", "system"}))
    in_.fail(first, "UNSUPPORTED_FEATURE.TABLESAMPLE_SYSTEM_NO_SCAN",
             "No table here can be sampled by blocks.");
  if (!in_.accept_all({"tablesample", "("}) && !in_.accept_all({"tablesample", "bernoulli", "("}))
    return input;
  double fraction = 0;
  ExprPtr rows;
  if (in_.at(")")) in_.fail(first, "_LEGACY_ERROR_TEMP_0014", "TABLESAMPLE needs a size.");
  if (in_.accept("bucket")) {
    fraction = in_.integer();
    in_.expect("out");
    in_.expect("of");
    fraction /= in_.integer();
    if (in_.at("on")) in_.fail(first, "_LEGACY_ERROR_TEMP_0015", "TABLESAMPLE takes no ON.");
  } else if (in_.at("percent", in_.at("-") ? 2 : 1)) {
    const double sign = in_.accept("-") ? -1 : 1;
    fraction = sign * parse_double(in_.next().text).value_or(1000) / 100;
    in_.next();
  } else {
    const bool bytes = in_.at(TokenKind::kWord) && is_ascii_digit(in_.peek().text[0]);
    rows = binary();
    if (!in_.accept("rows")) {
      in_.fail(first, bytes ? "_LEGACY_ERROR_TEMP_0015" : "_LEGACY_ERROR_TEMP_0016",
               "A sample's size is in ROWS, PERCENT or BUCKET.");
    }
  }
  in_.expect(")");
  if (!(fraction >= 0 && fraction <= 1)) {
    in_.fail(first, "_LEGACY_ERROR_TEMP_0064", "A sample is between 0 and 100 percent.");
  }
  int64_t seed = in_.settings().now_micros;
  if (in_.accept_all({"repeatable", "("})) {
    seed = in_.integer();
    in_.expect(")");
  }
  if (rows) return plan(first, UnresolvedLimit{input, rows});
  return plan(first, UnresolvedSample{input, 0, fraction, false, seed});
}

PlanPtr Grammar::aliased(size_t first, PlanPtr input) {
  // In `AS (a, b)`, the word is itself the alias.
  if (!(in_.at("as") && in_.at("(", 1)) && !in_.accept("as") && !at_bare_alias()) return input;
  UnresolvedRename rename{std::move(input), checked_name()};
  if (in_.at("(")) rename.columns = in_.name_list();
  return plan(first, std::move(rename));
}
}  // namespace skiff
