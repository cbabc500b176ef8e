#pragma once
#include "plan/unresolved_expressions.h"

// Plans as SQL text and the client give them, before analysis. A resolved plan may stand anywhere as a leaf,
// such as the Scan of local data or of files; the analyzer gives it new column ids each time it meets it.
namespace skiff {
/// A CTE, view or table; or with two parts, a format and a path.
struct UnresolvedRelation {
  std::vector<std::string> parts;
  SKIFF_FIELDS(parts)
};

/// `range(...)`, `explode(...)` and the like in FROM.
struct UnresolvedTableFunction {
  std::string name;
  Exprs arguments;
  SKIFF_FIELDS(name, arguments)
};

/// VALUES; its columns are col1, col2, ...
struct UnresolvedValues {
  std::vector<Exprs> rows;
  SKIFF_FIELDS(rows)
};

/// `AS name(columns)`, `df.alias` and `toDF`; either part may be empty.
struct UnresolvedRename {
  PlanPtr input;
  std::string name;
  std::vector<std::string> columns{};
  SKIFF_FIELDS(input, name, columns)
};

struct CommonTable {
  std::string name;
  PlanPtr plan;
  std::optional<int64_t> max_levels{};
  SKIFF_FIELDS(name, plan, max_levels)
};

struct UnresolvedWith {
  std::vector<CommonTable> tables;
  PlanPtr body;
  bool recursive = false;
  SKIFF_FIELDS(tables, body, recursive)
};

struct Grouping {
  enum class Kind : uint8_t { kNone, kSets, kAll };
  Kind kind = Kind::kNone;
  /// Every key, in order of first appearance. GROUP BY () and `df.agg` have none.
  Exprs keys{};
  /// Indexes into `keys` for each set of ROLLUP, CUBE or GROUPING SETS; empty for a plain GROUP BY.
  std::vector<std::vector<size_t>> sets{};
  SKIFF_FIELDS(kind, keys, sets)
};

/// One SELECT block after its WHERE; also the client's `select` and `groupBy().agg`, whose items start with
/// the keys. The items may hold stars, aggregates, windows and a generator.
struct UnresolvedSelect {
  PlanPtr input;  ///< Null without FROM.
  Exprs items;
  Grouping grouping{};
  ExprPtr having{};
  ExprPtr qualify{};
  bool distinct = false;
  bool ordinals = false;  ///< An integer literal among the keys is a position in `items`.
  SKIFF_FIELDS(input, items, grouping, having, qualify, distinct, ordinals)
};

struct UnresolvedFilter {
  PlanPtr input;
  ExprPtr condition;
  SKIFF_FIELDS(input, condition)
};

/// A cross join is kInner. LATERAL VIEW is a lateral join, kLeft if OUTER, to a renamed table function.
struct UnresolvedJoin {
  PlanPtr left;
  PlanPtr right;
  JoinKind kind;
  ExprPtr condition{};
  std::vector<std::string> using_columns{};
  bool natural = false;
  bool lateral = false;
  SKIFF_FIELDS(left, right, kind, condition, using_columns, natural, lateral)
};

struct UnresolvedSetOperation {
  enum class Kind : uint8_t { kUnion, kIntersect, kExcept };
  Kind kind;
  std::vector<PlanPtr> inputs;  ///< Two; a union may have more.
  bool all = false;
  bool by_name = false;
  bool allow_missing_columns = false;
  SKIFF_FIELDS(kind, inputs, all, by_name, allow_missing_columns)
};

/// May use columns and aggregates that its input's SELECT did not keep.
struct UnresolvedSort {
  PlanPtr input;
  SortKeys keys;
  bool global = true;
  bool ordinals = false;
  SKIFF_FIELDS(input, keys, global, ordinals)
};

/// Either expression may be null.
struct UnresolvedLimit {
  PlanPtr input;
  ExprPtr count;
  ExprPtr offset{};
  SKIFF_FIELDS(input, count, offset)
};

struct UnresolvedTail {
  PlanPtr input;
  int64_t count;
  SKIFF_FIELDS(input, count)
};

/// `withColumn` and `withColumns`: each is an UnresolvedAlias.
struct UnresolvedWithColumns {
  PlanPtr input;
  Exprs columns;
  SKIFF_FIELDS(input, columns)
};

struct UnresolvedRenameColumns {
  PlanPtr input;
  std::vector<std::string> from;
  std::vector<std::string> to;
  SKIFF_FIELDS(input, from, to)
};

struct UnresolvedDrop {
  PlanPtr input;
  Exprs columns;
  std::vector<std::string> names;
  SKIFF_FIELDS(input, columns, names)
};

/// `distinct` and `dropDuplicates`; without names, on all columns.
struct UnresolvedDeduplicate {
  PlanPtr input;
  std::optional<std::vector<std::string>> names{};
  SKIFF_FIELDS(input, names)
};

/// kById has the keys to hash.
struct UnresolvedRepartition {
  PlanPtr input;
  Partitioning partitioning;
  std::optional<int32_t> count{};
  SortKeys keys{};
  bool keys_are_ids = false;  ///< The one key is the partition itself, and is not hashed.
  SKIFF_FIELDS(input, partitioning, count, keys, keys_are_ids)
};

/// Keeps the rows whose seeded random number lies in [lower, upper).
struct UnresolvedSample {
  PlanPtr input;
  double lower;
  double upper;
  bool with_replacement;
  int64_t seed;
  SKIFF_FIELDS(input, lower, upper, with_replacement, seed)
};

/// Also wraps a plan only to give it a plan id, with an empty name.
struct UnresolvedHint {
  PlanPtr input;
  std::string name{};
  Exprs parameters{};
  SKIFF_FIELDS(input, name, parameters)
};
}  // namespace skiff
