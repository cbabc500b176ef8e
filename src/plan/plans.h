#pragma once
#include "plan/node.h"

// Resolved plans: all that the optimizer and the engine know. DISTINCT is an Aggregate without aggregates,
// INTERSECT and EXCEPT are semi and anti joins on kNullSafeEqual, and grouping sets are an Expand.
// A column id is defined by one node of a query: use `renumber` for a relation that is used twice.
namespace skiff {
class Table;

/// Defines `column`, or passes it on if `expr` is a ColumnRef with the same id.
struct NamedExpr {
  Attribute column;
  ExprPtr expr;
  SKIFF_FIELDS(column, expr)
};
using NamedExprs = std::vector<NamedExpr>;

/// `expr` under a new column id.
NamedExpr name_expr(std::string name, ExprPtr expr);
/// Passes the columns on as they are.
NamedExprs pass_columns(const Attributes& columns);

struct SortKey {
  ExprPtr expr;
  bool ascending = true;
  bool nulls_first = true;
  SKIFF_FIELDS(expr, ascending, nulls_first)
};
using SortKeys = std::vector<SortKey>;

/// The only leaf: files, local data, VALUES and `range` are all tables.
struct Scan {
  std::shared_ptr<const Table> table;
  Attributes columns;
  std::vector<size_t> ordinals;  ///< Each column's place in the table's schema.
  SKIFF_FIELDS(table, columns, ordinals)
  Attributes output() const;
};

/// A scan of all columns, under new ids.
PlanPtr make_scan(std::shared_ptr<const Table> table);

struct Filter {
  PlanPtr input;
  ExprPtr condition;
  SKIFF_FIELDS(input, condition)
  Attributes output() const;
};

struct Project {
  PlanPtr input;
  NamedExprs columns;
  SKIFF_FIELDS(input, columns)
  Attributes output() const;
};

/// Gives the keys, then the aggregates. Without keys it gives exactly one row.
struct Aggregate {
  PlanPtr input;
  NamedExprs keys;
  NamedExprs aggregates;  ///< Each is an AggregateCall.
  SKIFF_FIELDS(input, keys, aggregates)
  Attributes output() const;
};

/// Gives each row once for each projection. All of `columns` have new ids.
struct Expand {
  PlanPtr input;
  Attributes columns;
  std::vector<Exprs> projections;
  SKIFF_FIELDS(input, columns, projections)
  Attributes output() const;
};

enum class JoinKind : uint8_t {
  kInner,
  kLeft,
  kRight,
  kFull,
  kSemi,    ///< The left rows that have a match.
  kAnti,    ///< The left rows that have none.
  kMark,    ///< Each left row, and in `marks[0]` whether it has a match.
  kSingle,  ///< As kLeft, but a second match is an error: a scalar subquery.
};

enum class Side : uint8_t { kLeft, kRight };

/// Gives the left columns, then the right, under the same ids; those of an outer side become nullable.
struct Join {
  PlanPtr left;
  PlanPtr right;
  JoinKind kind;
  ExprPtr condition;     ///< Null for none.
  bool lateral = false;  ///< The right side may refer to the left's columns.
  Attributes marks{};
  /// The comparison of an IN subquery, in kMark and kAnti. Among the pairs that meet `condition`, the mark is
  /// true if this is true for one, else null if it is null for one. kAnti keeps rows whose mark is false.
  ExprPtr membership{};
  Side build = Side::kRight;  ///< The side that is held in memory.
  double probe_rows = -1;     ///< The optimizer's estimate for the other side, if it made one.
  SKIFF_FIELDS(left, right, kind, condition, lateral, marks, membership, build)
  Attributes output() const;
};

struct Sort {
  PlanPtr input;
  SortKeys keys;
  bool global = true;              ///< Else within each partition.
  std::optional<int64_t> limit{};  ///< Only this many first rows are wanted.
  SKIFF_FIELDS(input, keys, global, limit)
  Attributes output() const;
};

/// Skips `offset` rows, then keeps `count`.
struct Limit {
  PlanPtr input;
  std::optional<int64_t> count;
  int64_t offset = 0;
  SKIFF_FIELDS(input, count, offset)
  Attributes output() const;
};

/// The last `count` rows.
struct Tail {
  PlanPtr input;
  int64_t count;
  SKIFF_FIELDS(input, count)
  Attributes output() const;
};

/// UNION ALL by position. The inputs' types have the shape of `columns`, which have new ids.
struct Union {
  std::vector<PlanPtr> inputs;
  Attributes columns;
  SKIFF_FIELDS(inputs, columns)
  Attributes output() const;
};

/// Gives the input's columns, then the functions'.
struct Window {
  PlanPtr input;
  Exprs partition;
  SortKeys order;
  NamedExprs functions;  ///< Each is a WindowCall.
  SKIFF_FIELDS(input, partition, order, functions)
  Attributes output() const;
};

/// One row for each element of an array or entry of a map: the input's columns, the position and the element.
/// Every generator is this with a projection.
struct Explode {
  PlanPtr input;
  ExprPtr list;
  Attribute position;  ///< An int.
  Attribute element;   ///< Of `list->type.element()`.
  bool outer = false;  ///< An empty or null list gives one row of nulls.
  SKIFF_FIELDS(input, list, position, element, outer)
  Attributes output() const;
};

enum class Partitioning : uint8_t {
  kCoalesce,  ///< Merges neighbouring partitions, and never makes more.
  kRoundRobin,
  kById,  ///< `keys[0].expr` is the partition, an int: for hashing, pmod(hash(...), count).
  kRange,
};

struct Repartition {
  PlanPtr input;
  Partitioning partitioning;
  int32_t count;
  SortKeys keys{};
  SKIFF_FIELDS(input, partitioning, count, keys)
  Attributes output() const;
};

/// Made by the optimizer. Nodes with one `key` have inputs that give the same rows, which are computed once.
struct Shared {
  PlanPtr input;
  int64_t key;
  SKIFF_FIELDS(input, key)
  Attributes output() const;
};

Schema schema_of(const Plan& plan);
}  // namespace skiff
