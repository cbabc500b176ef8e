#pragma once
#include "session/local_rows.h"
#include "session/statement.h"
#include "sql/table_commands.h"

// SHOW and DESCRIBE of what the catalog holds, in Spark's layouts.
namespace skiff {
// listings.cpp
LocalData run(Statement& statement, const ShowObjects& show);
LocalData run(Statement& statement, const ShowTable& show);
LocalData run(Statement& statement, const DescribeDatabase& describe);
/// In a pattern, `*` stands for any text and `|` separates choices, which are otherwise regular expressions.
bool matches_pattern(const std::string& name, const std::optional<std::string>& pattern);
/// Those of the database, then the session's temporary views.
std::vector<TableDefinition> tables_in(Catalog& catalog, const std::string& database,
                                       const std::optional<std::string>& pattern);

// table_description.cpp
LocalData run(Statement& statement, const Describe& describe);
LocalData run(Statement& statement, const DescribeTable& describe);
/// With the schema mode that Spark shows under these settings.
TableDefinition as_shown(TableDefinition table, const SqlSettings& settings);
/// The same, and with the columns that it has now, if it is a view that follows its query.
TableDefinition described_table(const Statement& statement, const Names& name);

// definition_text.cpp
std::string create_statement(const Catalog& catalog, const TableDefinition& table);

// table_statistics.cpp
void run(Statement& statement, const AnalyzeTable& analyze);
}  // namespace skiff
