#pragma once
#include "plan/node.h"
#include "types/value.h"

// Resolved expressions. Operands that must agree have been cast to types of the same shape.
namespace skiff {
struct ScalarFunction;
struct AggregateFunction;
struct WindowFunction;

struct Literal {
  Value value;
  SKIFF_FIELDS(value)
};

/// A column of the input; else, in a subquery or lateral join, of an enclosing query; or a lambda's
/// parameter.
struct ColumnRef {
  Attribute column;  ///< Only its id counts for equality.
  SKIFF_FIELDS(column)
};

/// A scalar function or a cast.
struct Call {
  std::shared_ptr<const ScalarFunction> function;
  Exprs arguments;
  SKIFF_FIELDS(function, arguments)
};

enum class CompareOp : uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kNullSafeEqual
};

struct Compare {
  CompareOp op;
  ExprPtr left;
  ExprPtr right;
  SKIFF_FIELDS(op, left, right)
};

/// Terms are evaluated from the left, each only on the rows still undecided.
struct And {
  Exprs terms;
  SKIFF_FIELDS(terms)
};

struct Or {
  Exprs terms;
  SKIFF_FIELDS(terms)
};

struct Not {
  ExprPtr child;
  SKIFF_FIELDS(child)
};

struct IsNull {
  ExprPtr child;
  SKIFF_FIELDS(child)
};

struct InList {
  ExprPtr value;
  Exprs list;
  SKIFF_FIELDS(value, list)
};

/// The result of the first true condition, else the one more result at the end.
struct Case {
  Exprs conditions;
  Exprs results;
  SKIFF_FIELDS(conditions, results)
};

struct Coalesce {
  Exprs choices;
  SKIFF_FIELDS(choices)
};

struct GetField {
  ExprPtr child;
  size_t index;
  SKIFF_FIELDS(child, index)
};

/// An argument of a Call. It has its body's type.
struct Lambda {
  Attributes parameters;
  ExprPtr body;
  SKIFF_FIELDS(parameters, body)
};

/// Only directly in `Aggregate::aggregates`. `count(*)` has no arguments or a literal one.
struct AggregateCall {
  std::shared_ptr<const AggregateFunction> function;
  Exprs arguments;
  bool distinct = false;
  ExprPtr filter{};  ///< Or null.
  SKIFF_FIELDS(function, arguments, distinct, filter)
};

struct FrameBound {
  enum class Kind : uint8_t { kUnbounded, kRows, kPeers, kRange };
  Kind kind = Kind::kUnbounded;
  int64_t rows = 0;  ///< kRows: the distance from the current row, negative for PRECEDING.
  /// kRange: the one sort key, and that key plus or minus the offset, both cast to one type.
  ExprPtr key{};
  ExprPtr boundary{};
  SKIFF_FIELDS(kind, rows, key, boundary)
};

/// Only directly in `Window::functions`. One of `aggregate` and `function` is set.
struct WindowCall {
  std::shared_ptr<const AggregateFunction> aggregate;
  std::shared_ptr<const WindowFunction> function;
  Exprs arguments;
  FrameBound lower{};
  FrameBound upper{};  ///< kPeers is RANGE's CURRENT ROW.
  ExprPtr filter{};
  SKIFF_FIELDS(aggregate, function, arguments, lower, upper, filter)
};

enum class SubqueryKind : uint8_t { kScalar, kExists, kIn };

/// May stand in any expression of any plan node; the optimizer turns it into a join.
struct Subquery {
  SubqueryKind kind;
  PlanPtr plan;
  Exprs values{};  ///< kIn: one for each column of `plan`, and of that column's type.
  SKIFF_FIELDS(kind, plan, values)
};

// These derive the type and nullability.
ExprPtr make_literal(Value value);
ExprPtr make_column(const Attribute& column);
Exprs make_columns(const Attributes& columns);
/// The arguments are already of the function's `argument_types`.
ExprPtr make_call(std::shared_ptr<const ScalarFunction> function, Exprs arguments,
                  OriginPtr origin = nullptr);
ExprPtr make_compare(CompareOp op, ExprPtr left, ExprPtr right);
/// Flattens nested terms and skips null pointers. No terms give a literal; one gives itself.
ExprPtr make_and(const Exprs& terms);
ExprPtr make_or(const Exprs& terms);
ExprPtr make_not(ExprPtr child);
ExprPtr make_is_null(ExprPtr child);
ExprPtr make_in_list(ExprPtr value, Exprs list);
ExprPtr make_case(Exprs conditions, Exprs results, Type type);
ExprPtr make_coalesce(Exprs choices, Type type);
ExprPtr make_get_field(ExprPtr child, size_t index);

/// The terms of a condition that must all hold; none for null or a true literal.
Exprs conjuncts(const ExprPtr& condition);
/// The operator that gives the same answer with the operands swapped.
CompareOp mirrored(CompareOp op);
}  // namespace skiff
