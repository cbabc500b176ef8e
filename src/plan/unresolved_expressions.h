#pragma once
#include "plan/expressions.h"
#include "plan/plans.h"

// Expressions as SQL text and the client give them, before analysis. Literal is shared with the resolved
// tree.
namespace skiff {
/// A column, a struct field of one, a lambda's parameter, or a function that needs no parentheses.
struct UnresolvedName {
  std::vector<std::string> parts;
  std::optional<int64_t> plan_id{};
  SKIFF_FIELDS(parts, plan_id)
};

/// `*`, `t.*`, `s.field.*` and `* EXCEPT (...)`. `count(*)` has one as its argument.
struct UnresolvedStar {
  std::vector<std::string> target{};
  std::optional<int64_t> plan_id{};
  std::vector<std::vector<std::string>> except{};
  std::string pattern{};  ///< Of `colRegex`: if set, only the columns whose whole name matches.
  SKIFF_FIELDS(target, plan_id, except, pattern)
};

/// A function or an operator, under the name that the client sends for it or Spark's function name:
/// "+", "-", "*", "/", "%", "div", "negative", "positive", "&", "|", "^", "~", "=", "==", "!=", "<", "<=",
/// ">",
/// ">=", "<=>", "and", "or" (two or more arguments), "not", "isnull", "isnotnull", "in" (value, items...),
/// "between" (value, low, high), "like", "ilike" (value, pattern[, escape]), "rlike", "concat" for `||`,
/// "when" (condition, result, ...[, otherwise]), "struct" for a row, "extract" (field as a string, source).
struct UnresolvedCall {
  std::string name;  ///< As written.
  Exprs arguments;
  bool distinct = false;
  ExprPtr filter{};
  std::optional<bool> ignore_nulls{};
  SortKeys within_group{};
  SKIFF_FIELDS(name, arguments, distinct, filter, ignore_nulls, within_group)
};

struct NamedArgument {
  std::string name;
  ExprPtr value;
  SKIFF_FIELDS(name, value)
};

struct UnresolvedCast {
  enum class Mode : uint8_t { kSession, kLegacy, kAnsi, kTry };
  ExprPtr child;
  Type target;
  Mode mode = Mode::kSession;
  SKIFF_FIELDS(child, target, mode)
};

/// Several names are for a generator's columns.
struct UnresolvedAlias {
  ExprPtr child;
  std::vector<std::string> names;
  std::optional<std::string> metadata{};
  SKIFF_FIELDS(child, names, metadata)
};

/// `child[key]`, or `child.key` with a string literal.
struct UnresolvedExtract {
  ExprPtr child;
  ExprPtr key;
  SKIFF_FIELDS(child, key)
};

struct UnresolvedLambda {
  std::vector<std::string> parameters;
  ExprPtr body;
  SKIFF_FIELDS(parameters, body)
};

struct UnresolvedBound {
  enum class Kind : uint8_t { kUnboundedPreceding, kPreceding, kCurrentRow, kFollowing, kUnboundedFollowing };
  Kind kind = Kind::kCurrentRow;
  ExprPtr offset{};  ///< The client's signed offsets are all kFollowing.
  SKIFF_FIELDS(kind, offset)
};

struct WindowSpec {
  enum class Frame : uint8_t { kDefault, kRows, kRange };
  Exprs partition{};
  SortKeys order{};
  Frame frame = Frame::kDefault;
  UnresolvedBound lower{};
  UnresolvedBound upper{};
  SKIFF_FIELDS(partition, order, frame, lower, upper)
};

/// The parser has replaced a named window by its definition.
struct UnresolvedWindow {
  ExprPtr function;
  WindowSpec spec;
  SKIFF_FIELDS(function, spec)
};

struct UnresolvedSubquery {
  SubqueryKind kind;
  PlanPtr plan;
  Exprs values{};
  SKIFF_FIELDS(kind, plan, values)
};
}  // namespace skiff
