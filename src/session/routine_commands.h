#pragma once
#include "session/local_rows.h"
#include "session/statement.h"
#include "sql/routine_commands.h"

namespace skiff {
void run(Statement& statement, const CreateFunction& create);
void run(Statement& statement, const DropFunction& drop);
void run(Statement& statement, const RefreshFunction& refresh);
void run(Statement& statement, const SetPath& set);
LocalData run(Statement& statement, const ShowFunctions& show);
LocalData run(Statement& statement, const DescribeFunction& describe);

/// Those of the database and the session. A built-in one has just a name and a comment, and no text.
std::vector<RoutineDefinition> functions_in(const Statement& statement, const ShowFunctions& show);
/// The same for one name. Throws UNRESOLVED_ROUTINE.
RoutineDefinition function_named(const Statement& statement, const Names& name);
}  // namespace skiff
