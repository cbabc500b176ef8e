#pragma once
#include "analyzer/analyzer.h"
#include "errors/function_ref.h"
#include "sql/table_commands.h"

namespace skiff {
/// The value of a column's DEFAULT, in its type; a null if it has none. Throws INVALID_DEFAULT_VALUE.
ExprPtr default_value(const Field& column, const Catalog& catalog, const SqlSettings& settings);
/// The text of a partition's value as a constant of the column's type.
Value partition_constant(const std::optional<std::string>& text, const Field& column,
                         const SqlSettings& settings);
/// Resolves a query in whose outermost SELECT or VALUES an item may be DEFAULT: `value_at` of its place.
PlanPtr analyze_with_defaults(const PlanPtr& query, FunctionRef<ExprPtr(size_t)> value_at,
                              const Catalog& catalog, const SqlSettings& settings, const NameRules& names);
/// The rows of an INSERT, resolved, with the table's columns in their order. Requires: the columns of
/// `insert.partition` are the table's.
PlanPtr rows_to_insert(const InsertTarget& insert, const TableDefinition& table, const Catalog& catalog,
                       const SqlSettings& settings, const NameRules& names);
}  // namespace skiff
