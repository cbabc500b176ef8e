#pragma once
#include "catalog/cached_plans.h"
#include "catalog/metastore.h"
#include "catalog/name_rules.h"
#include "catalog/session_objects.h"
#include "catalog/variables.h"
#include "errors/spark_error.h"
#include "plan/python.h"
#include "types/sql_settings.h"

namespace skiff {
constexpr const char* kCatalogName = "spark_catalog";
constexpr const char* kDefaultDatabase = "default";
constexpr const char* kGlobalDatabase = "global_temp";

/// Among the settings within a view or a function: the database in which it was defined.
constexpr const char* kTextDatabaseKey = "skiff.textDatabase";

using ViewStore = SessionObjects<TableDefinition>;

/// The name of a stored table or function, in lower case.
struct StoredName {
  std::string database;
  std::string name;
};

/// The names that one session can see. Safe to use from many threads. Copying it clones what is the
/// session's own.
class Catalog {
 public:
  /// `global_views` is the database `global_temp`. All sessions share it and `store`.
  Catalog(Metastore& store, ViewStore& global_views) : store_(store), global_views_(global_views) {}

  Metastore& store() const { return store_; }
  ViewStore& temp_views() { return temp_views_; }
  CachedPlans& cached_plans() { return cached_plans_; }
  const CachedPlans& cached_plans() const { return cached_plans_; }
  ViewStore& global_views() { return global_views_; }
  auto& temp_routines(this auto& self) { return self.temp_routines_; }
  auto& python_functions(this auto& self) { return self.python_functions_; }
  auto& python_table_functions(this auto& self) { return self.python_table_functions_; }
  auto& python_sources(this auto& self) { return self.python_sources_; }
  /// Where the session's Python code runs. A clone must be given its own.
  PythonHost& python_host() const { return *python_host_; }
  void use_python_host(PythonHost& host) { python_host_ = &host; }
  auto& variables(this auto& self) { return self.variables_; }
  /// Adds a temporary view, which is global if its database says so. Throws if the name is taken, unless
  /// `replace` is set.
  void add_view(TableDefinition view, bool replace);

  std::string current_database() const { return choices_.find("database").value_or(kDefaultDatabase); }
  void use_database(const std::string& name) { choices_.put("database", database(name).name); }

  std::optional<std::string> chosen_path() const { return choices_.find("path"); }
  void choose_path(const std::string& text) { choices_.put("path", text); }

  std::optional<DatabaseDefinition> find_database(const std::string& name) const;
  /// Throws SCHEMA_NOT_FOUND.
  DatabaseDefinition database(const std::string& name) const;
  std::vector<DatabaseDefinition> databases() const;

  /// A temporary view, a stored view or a table.
  std::optional<TableDefinition> find_table(const Names& parts, const SqlSettings& settings,
                                            Temporaries temporaries = Temporaries::kVisible) const;
  /// The same, but a name of one part is sought along the path.
  std::optional<TableDefinition> find_on_path(const Names& parts, const SqlSettings& settings,
                                              Temporaries temporaries = Temporaries::kVisible) const;
  /// The same, but throws TABLE_OR_VIEW_NOT_FOUND.
  TableDefinition table(const Names& parts, const SqlSettings& settings) const;
  /// The same, and refuses a view.
  TableDefinition table_of_files(const Names& parts, const SqlSettings& settings) const;
  /// Stores what `change` makes of the table as it is now.
  void update(const TableDefinition& table, FunctionRef<void(TableDefinition&)> change);

  /// These give absolute paths or URIs.
  std::string location(const DatabaseDefinition& database) const;
  std::string location(const TableDefinition& table) const;
  std::string location(const TableDefinition& table, const PartitionDefinition& partition) const;
  std::vector<PartitionDefinition> partitions(const TableDefinition& table) const;

 private:
  std::string usual_location(const std::string& database) const;

  Metastore& store_;
  ViewStore& global_views_;
  ViewStore temp_views_;
  CachedPlans cached_plans_;
  SessionObjects<RoutineDefinition> temp_routines_;
  SessionObjects<PythonFunction> python_functions_;
  SessionObjects<PythonFunction> python_table_functions_;
  SessionObjects<PythonFunction> python_sources_;
  PythonHost* python_host_ = nullptr;
  SessionObjects<Variable> variables_;
  SessionObjects<std::string> choices_;  ///< What USE and SET PATH have chosen.
};

/// The database that `parts` name; the current one if there are none.
std::string database_name(Names parts, const SqlSettings& settings);
/// Fills in the current database.
StoredName stored_name(const Names& parts, const SqlSettings& settings);
/// Whether the name begins with `session.` or `system.session.`.
bool is_session_qualified(const Names& parts);
/// The parts of its whole name.
Names full_name(const TableDefinition& table);
/// The owner of its partitions in the metastore.
inline std::string partition_owner(const TableDefinition& table) { return table.database + '.' + table.name; }

/// "`a`.`b`"
std::string backticked(const Names& parts);
SparkError analysis_error(std::string_view condition, std::string_view message);
SparkError table_not_found(const Names& parts);
SparkError table_exists(const TableDefinition& table);
/// For the temporary view, function or variable that a stored definition would use.
SparkError temporary_refused(const Names& parts);
}  // namespace skiff
