#pragma once
#include "session/local_rows.h"
#include "session/statement.h"
#include "sql/routine_commands.h"
#include "sql/script.h"

namespace skiff {
/// Gives the rows of the last query that it ran.
LocalData run(Statement& statement, const Script& script);
/// Outside a script this only fails.
void run(Statement& statement, const CursorCommand& command);
}  // namespace skiff
