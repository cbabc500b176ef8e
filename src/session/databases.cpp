#include <algorithm>

#include "catalog/table_files.h"
#include "session/tables.h"

namespace skiff {
void check_stored_name(const std::string& name) {
  const auto plain = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (!name.empty() && std::ranges::all_of(name, plain)) return;
  throw analysis_error("INVALID_SCHEMA_OR_RELATION_NAME",
                       str_cat('`', name, "` cannot name a database or table: use letters, digits and _."));
}

void run(Statement& statement, const CreateDatabase& create) {
  Catalog& catalog = statement.catalog();
  DatabaseDefinition database = create.database;
  database.name = database_name(create.name, statement.settings());
  database.location = absolute_location(database.location, catalog.store().warehouse());
  check_stored_name(database.name);
  if (database.name == kGlobalDatabase)
    throw analysis_error("RESERVED_DATABASE_NAME",
                         "The database global_temp holds the global temporary views.");
  if (create.if_exists == IfExists::kIgnore && catalog.find_database(database.name)) return;
  catalog.store().transact([&] {
    if (!catalog.find_database(database.name)) {
      catalog.store().put("", database);
    } else if (create.if_exists == IfExists::kFail) {
      throw analysis_error("SCHEMA_ALREADY_EXISTS",
                           str_cat("The database `", database.name, "` already exists."));
    }
  });
}

void run(Statement& statement, const AlterDatabase& alter) {
  Catalog& catalog = statement.catalog();
  const std::string name = catalog.database(database_name(alter.name, statement.settings())).name;
  if (alter.location == "") throw analysis_error("INVALID_EMPTY_LOCATION", "The location is empty.");
  catalog.store().transact([&] {
    DatabaseDefinition database = catalog.database(name);
    for (const auto& [key, value] : alter.properties) database.properties[key] = value;
    for (const std::string& key : alter.unset) database.properties.erase(key);
    if (alter.location) database.location = absolute_location(*alter.location, catalog.store().warehouse());
    database.comment = alter.comment.value_or(database.comment);
    database.collation = alter.collation.value_or(database.collation);
    catalog.store().put("", database);
  });
}

void run(Statement& statement, const DropDatabase& drop) {
  Catalog& catalog = statement.catalog();
  Metastore& store = catalog.store();
  const std::string name = database_name(drop.name, statement.settings());
  if (name == kDefaultDatabase)
    throw analysis_error("UNSUPPORTED_FEATURE.DROP_DATABASE", "The default database cannot be dropped.");
  if (drop.if_exists && !catalog.find_database(name)) return;
  const std::string location = catalog.location(catalog.database(name));
  if (drop.cascade) {
    for (const TableDefinition& table : store.list<TableDefinition>(name))
      drop_stored(catalog, table, statement.settings());
  }
  store.transact([&] {
    const auto routines = store.list<RoutineDefinition>(name);
    if (!store.list<TableDefinition>(name).empty() || (!drop.cascade && !routines.empty()))
      throw analysis_error("SCHEMA_NOT_EMPTY",
                           str_cat("The database `", name, "` is not empty. CASCADE drops all in it."));
    for (const RoutineDefinition& routine : routines) store.erase<RoutineDefinition>(name, routine.name);
    store.erase<DatabaseDefinition>("", name);
  });
  // Whatever else lies there, such as the files of an external table, is not the database's to delete.
  if (is_vacant(location, statement.settings())) remove_folder(location, statement.settings());
}

void run(Statement& statement, const UseDatabase& use) {
  if (use.may_be_catalog && use.name.size() == 1 && ascii_lower(use.name[0]) == kCatalogName) return;
  statement.catalog().use_database(database_name(use.name, statement.settings()));
}

void run(Statement& /*statement*/, const SetCatalog& set) {
  if (set.name.size() == 1 && ascii_lower(set.name[0]) == kCatalogName) return;
  throw SparkError(ErrorKind::kSpark, "CATALOG_NOT_FOUND",
                   str_cat("There is no catalog ", backticked(set.name), ". The only one is spark_catalog."));
}
}  // namespace skiff
