#include "catalog/catalog.h"

#include <algorithm>

#include "catalog/search_path.h"

namespace skiff {
void Catalog::add_view(TableDefinition view, bool replace) {
  const std::string name = view.name;
  ViewStore& views = view.database.empty() ? temp_views_ : global_views_;
  if (views.put(name, std::move(view), replace)) return;
  throw SparkError(
      ErrorKind::kAnalysis, "TEMP_TABLE_OR_VIEW_ALREADY_EXISTS",
      str_cat("The temporary view `", name, "` already exists. Drop it, replace it or pick another name."),
      {{"relationName", backticked({name})}});
}

std::optional<DatabaseDefinition> Catalog::find_database(const std::string& name) const {
  auto found = store_.find<DatabaseDefinition>("", name);
  if (!found && name == kDefaultDatabase) return DatabaseDefinition{name, "default database"};
  return found;
}

DatabaseDefinition Catalog::database(const std::string& name) const {
  if (auto found = find_database(name)) return std::move(*found);
  const std::string quoted = backticked({kCatalogName, name});
  throw SparkError(ErrorKind::kAnalysis, "SCHEMA_NOT_FOUND", str_cat("There is no database ", quoted, '.'),
                   {{"schemaName", quoted}});
}

std::vector<DatabaseDefinition> Catalog::databases() const {
  std::vector<DatabaseDefinition> all = store_.list<DatabaseDefinition>("");
  if (!std::ranges::contains(all, kDefaultDatabase, &DatabaseDefinition::name))
    all.push_back(database(kDefaultDatabase));
  std::ranges::sort(all, {}, &DatabaseDefinition::name);
  return all;
}

std::optional<TableDefinition> Catalog::find_table(const Names& parts, const SqlSettings& settings,
                                                   Temporaries temporaries) const {
  std::optional<TableDefinition> view;
  if (parts.size() == 1 || is_session_qualified(parts)) view = temp_views_.find(parts.back());
  if (parts.size() == 2 && ascii_lower(parts[0]) == kGlobalDatabase) view = global_views_.find(parts[1]);
  if (view && temporaries == Temporaries::kRefused) throw temporary_refused(parts);
  if (view && temporaries == Temporaries::kVisible) return view;
  if (parts.size() == 3 && ascii_lower(parts[0]) == "system") return std::nullopt;
  const StoredName name = stored_name(parts, settings);
  return store_.find<TableDefinition>(name.database, name.name);
}

std::optional<TableDefinition> Catalog::find_on_path(const Names& parts, const SqlSettings& settings,
                                                     Temporaries temporaries) const {
  if (parts.size() > 1) return find_table(parts, settings, temporaries);
  for (Names entry : search_path(settings)) {
    if (!is_session_entry(entry) && !is_stored_entry(entry)) continue;
    entry.push_back(parts[0]);
    if (auto found = find_table(entry, settings, temporaries)) return found;
  }
  return std::nullopt;
}

TableDefinition Catalog::table(const Names& parts, const SqlSettings& settings) const {
  if (auto found = find_on_path(parts, settings)) return std::move(*found);
  throw table_not_found(parts);
}

TableDefinition Catalog::table_of_files(const Names& parts, const SqlSettings& settings) const {
  TableDefinition found = table(parts, settings);
  if (!found.is_view()) return found;
  throw analysis_error("EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
                       str_cat(backticked(parts), " is a view, and this statement needs a table."));
}

void Catalog::update(const TableDefinition& table, FunctionRef<void(TableDefinition&)> change) {
  store_.transact([&] {
    auto current = store_.find<TableDefinition>(table.database, table.name);
    if (!current) throw table_not_found(full_name(table));
    change(*current);
    store_.put(table.database, *current);
  });
}

std::string Catalog::usual_location(const std::string& database) const {
  return database == kDefaultDatabase ? store_.warehouse()
                                      : str_cat(store_.warehouse(), '/', database, ".db");
}

std::string Catalog::location(const DatabaseDefinition& database) const {
  return database.location.empty() ? usual_location(database.name) : database.location;
}

std::string Catalog::location(const TableDefinition& table) const {
  return table.location.empty() ? str_cat(usual_location(table.database), '/', table.name) : table.location;
}

std::string Catalog::location(const TableDefinition& table, const PartitionDefinition& partition) const {
  return partition.location.empty() ? str_cat(location(table), '/', partition.name) : partition.location;
}

std::vector<PartitionDefinition> Catalog::partitions(const TableDefinition& table) const {
  return store_.list<PartitionDefinition>(partition_owner(table));
}

std::string database_name(Names parts, const SqlSettings& settings) {
  if (parts.size() > 1 && ascii_lower(parts[0]) == kCatalogName) parts.erase(parts.begin());
  if (parts.empty()) return settings.text(kTextDatabaseKey, settings.current_database);
  if (parts.size() == 1) return ascii_lower(parts[0]);
  throw analysis_error("REQUIRES_SINGLE_PART_NAMESPACE",
                       str_cat("A database's name has one part, unlike ", backticked(parts), '.'));
}

StoredName stored_name(const Names& parts, const SqlSettings& settings) {
  return {database_name({parts.begin(), parts.end() - 1}, settings), ascii_lower(parts.back())};
}

bool is_session_qualified(const Names& parts) {
  const bool in_system = parts.size() == 3 && ascii_lower(parts[0]) == "system";
  return (parts.size() == 2 || in_system) && ascii_lower(parts[parts.size() - 2]) == "session";
}

Names full_name(const TableDefinition& table) {
  if (!table.is_temporary()) return {kCatalogName, table.database, table.name};
  return table.database.empty() ? Names{table.name} : Names{table.database, table.name};
}

std::string backticked(const Names& parts) {
  return str_join(parts, ".", [](const std::string& part) { return str_cat('`', part, '`'); });
}

SparkError analysis_error(std::string_view condition, std::string_view message) {
  return {ErrorKind::kAnalysis, condition, message};
}

SparkError table_not_found(const Names& parts) {
  return {ErrorKind::kAnalysis,
          "TABLE_OR_VIEW_NOT_FOUND",
          str_cat("There is no table or view named ", backticked(parts), '.'),
          {{"relationName", backticked(parts)}}};
}

SparkError table_exists(const TableDefinition& table) {
  const std::string name = backticked(full_name(table));
  return {ErrorKind::kAnalysis,
          "TABLE_OR_VIEW_ALREADY_EXISTS",
          str_cat("There is already a table or view named ", name, '.'),
          {{"relationName", name}}};
}

SparkError temporary_refused(const Names& parts) {
  return analysis_error("INVALID_TEMP_OBJ_REFERENCE", str_cat("A stored definition cannot use ",
                                                              backticked(parts), ", which is temporary."));
}
}  // namespace skiff
