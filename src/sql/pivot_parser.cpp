#include "plan/unresolved_pivots.h"
#include "sql/grammar.h"

namespace skiff {
PlanPtr Grammar::pivots(size_t first, PlanPtr input) {
  while (in_.at_any({"pivot", "unpivot"}))
    input = aliased(first, in_.next().text == "pivot" ? pivot(first, input) : unpivot(first, input));
  return input;
}

Exprs Grammar::pivot_columns() {
  const auto column = [&] {
    const size_t first = in_.position();
    return expr(first, UnresolvedName{in_.multipart_name()});
  };
  if (!in_.accept("(")) return {column()};
  Exprs columns = in_.list(column);
  in_.expect(")");
  return columns;
}

PlanPtr Grammar::pivot(size_t first, const PlanPtr& input) {
  UnresolvedPivot node{input};
  in_.expect("(");
  node.aggregates = in_.list([&] {
    const size_t start = in_.position();
    ExprPtr value = expression();
    if (!in_.accept("as") && (in_.at("for") || !at_bare_alias())) return value;
    return expr(start, UnresolvedAlias{value, {in_.name()}});
  });
  in_.expect("for");
  const size_t start = in_.position();
  const Exprs columns = pivot_columns();
  node.column = columns.size() == 1 ? columns[0] : call(start, "struct", columns);
  in_.expect("in");
  in_.expect("(");
  node.values = in_.list([&] { return named_expression(); });
  in_.expect(")");
  in_.expect(")");
  return plan(first, std::move(node));
}

PlanPtr Grammar::unpivot(size_t first, const PlanPtr& input) {
  const bool keeps_nulls = in_.accept_all({"include", "nulls"});
  if (!keeps_nulls) in_.accept_all({"exclude", "nulls"});
  in_.expect("(");
  UnresolvedUnpivot node{input};
  node.value_columns = in_.at("(") ? in_.name_list() : std::vector{in_.name()};
  in_.expect("for");
  node.label_column = in_.name();
  in_.expect("in");
  in_.expect("(");
  node.rows = in_.list([&] {
    UnpivotRow row{pivot_columns()};
    if (in_.accept("as") || in_.at_name()) row.label = in_.name();
    return row;
  });
  in_.expect(")");
  in_.expect(")");
  PlanPtr all = plan(first, node);
  if (keeps_nulls) return all;
  Exprs present;
  for (const std::string& name : node.value_columns)
    present.push_back(call(first, "isnotnull", {expr(first, UnresolvedName{{name}})}));
  return plan(first, UnresolvedFilter{all, present.size() == 1 ? present[0] : call(first, "or", present)});
}
}  // namespace skiff
