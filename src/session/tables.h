#pragma once
#include "session/statement.h"
#include "sql/table_commands.h"

// Making, filling, changing and dropping databases, tables and views.
namespace skiff {
// databases.cpp
void run(Statement& statement, const CreateDatabase& create);
void run(Statement& statement, const AlterDatabase& alter);
void run(Statement& statement, const DropDatabase& drop);
void run(Statement& statement, const UseDatabase& use);
void run(Statement& statement, const SetCatalog& set);
/// Throws unless it can name a folder.
void check_stored_name(const std::string& name);

// table_creation.cpp
void run(Statement& statement, const CreateTable& create);
void run(Statement& statement, const DropTable& drop);
/// `saveAsTable`: makes the table, or does with the one that is there what `mode` says.
void save_as_table(Statement& statement, CreateTable create, SaveMode mode);
/// For a table or view that is dropped or replaced.
void uncache(Catalog& catalog, const TableDefinition& table);
void drop_stored(Catalog& catalog, const TableDefinition& table, const SqlSettings& settings);
/// The column as a table keeps it, with its default checked.
Field stored_column(const Statement& statement, const TableDefinition& table, Field column);

// table_insertion.cpp
void run(Statement& statement, const Insert& insert);
/// Writes resolved rows with the table's columns into its folder, and gives the partitions that got some.
/// `before_publishing` gets them too. `superseded` is as in FileWrite.
Names write_rows(Statement& statement, const TableDefinition& table, const PlanPtr& rows, SaveMode mode,
                 const Properties& options, const std::function<void(const Names&)>& before_publishing = {},
                 const Names& superseded = {});

// table_changes.cpp
void run(Statement& statement, const RenameTable& rename);
void run(Statement& statement, const AlterTable& alter);
void run(Statement& statement, const AddColumns& add);
void run(Statement& statement, const AlterColumn& alter);
void run(Statement& statement, const RefusedTableOperation& operation);
void run(Statement& statement, const RefreshTable& refresh);

// views.cpp
void run(Statement& statement, const CreateView& create);
void run(Statement& statement, const AlterView& alter);
/// A result of a parsed query whose name would be made up from its text; or null.
ExprPtr first_unnamed_item(const PlanPtr& query);
/// A temporary view of a resolved plan.
void add_resolved_view(Statement& statement, const std::string& name, ViewLifetime lifetime, PlanPtr plan,
                       bool replace);
}  // namespace skiff
