#pragma once
#include "databases/connection.h"
#include "formats/options.h"
#include "plan/plans.h"

// Conditions in the database's own SQL.
namespace skiff::database {
struct SqlCondition {
  std::string text;  ///< Empty if it says nothing.
  bool is_exact;     ///< Else more rows may meet it than meet the expression.
};
/// `columns` are the table's.
SqlCondition sql_condition(const ExprPtr& condition, const Scan& scan, std::span<const ResultColumn> columns,
                           Connection& connection);

/// One for each partition that the options `partitionColumn`, its bounds and `numPartitions` ask for.
std::vector<std::string> stride_conditions(const Options& options, std::span<const ResultColumn> columns,
                                           Connection& connection);
}  // namespace skiff::database
