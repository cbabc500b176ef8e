#pragma once
#include "session/local_rows.h"
#include "session/statement.h"
#include "sql/routine_commands.h"

namespace skiff {
/// In a script, the variables belong to its block.
void run(Statement& statement, const DeclareVariables& declare);
void run(Statement& statement, const DropVariable& drop);
void run(Statement& statement, const SetVariables& set);
LocalData run(Statement& statement, const ExecuteImmediate& execute);

/// The value of an unresolved expression that reads no column. It may hold subqueries.
Value evaluate(Statement& statement, const ExprPtr& expr);
/// All rows of a parsed query.
LocalData query_rows(Statement& statement, const PlanPtr& query);
std::vector<Value> row_values(const Batch& batch, RowIndex row);
/// Gives each variable its value, cast to its type; or, if that fails for one, none.
void assign_variables(Statement& statement, const std::vector<Names>& names,
                      const std::vector<Value>& values);
/// Parses `sql` with the values of a USING clause for its markers.
PlanPtr parse_using(Statement& statement, const std::string& sql, const Exprs& arguments);
}  // namespace skiff
