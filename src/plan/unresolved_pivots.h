#pragma once
#include "plan/node.h"

// Unresolved plans that turn rows into columns, and columns into rows.
namespace skiff {
/// Gives the keys, then a column for each value and aggregate.
struct UnresolvedPivot {
  PlanPtr input;
  Exprs aggregates;
  ExprPtr column;
  Exprs values;  ///< Constants; an alias names the value's columns.
  /// Without them, as in SQL, the keys are the columns that neither `aggregates` nor `column` reads.
  std::optional<Exprs> keys{};
  SKIFF_FIELDS(input, aggregates, column, values, keys)
};

/// One of the rows that each input row becomes.
struct UnpivotRow {
  Exprs cells;                         ///< One for each value column.
  std::optional<std::string> label{};  ///< By default, the cells' names.
  SKIFF_FIELDS(cells, label)
};

/// Gives the ids, a column of labels and the value columns. Either `ids` or `rows` may be absent, and then
/// stands for the columns that the other does not name.
struct UnresolvedUnpivot {
  PlanPtr input;
  std::string label_column;
  std::vector<std::string> value_columns;
  std::optional<Exprs> ids{};
  std::optional<std::vector<UnpivotRow>> rows{};
  SKIFF_FIELDS(input, label_column, value_columns, ids, rows)
};
}  // namespace skiff
