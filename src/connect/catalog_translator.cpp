#include <algorithm>

#include "catalog/table_files.h"
#include "connect/proto_types.h"
#include "connect/translator.h"
#include "session/cache_commands.h"
#include "session/command_runner.h"
#include "session/descriptions.h"
#include "session/routine_commands.h"
#include "session/tables.h"
#include "sql/parser.h"
#include "types/field_metadata.h"
#include "types/type_json.h"

// The calls of `spark.catalog`. The client reads the columns by position.
namespace skiff {
namespace {
using Rows = std::vector<std::vector<Value>>;
using CatalogCall = proto::Catalog;

LocalData answer(bool yes) { return local_value("value", Value::of_boolean(yes)); }

template <class Message>
std::optional<std::string> pattern_of(const Message& call) {
  return call.has_pattern() ? std::optional(call.pattern()) : std::nullopt;
}

template <class Message>
Names database_of(const Message& call) {
  return call.has_db_name() ? parse_identifier(call.db_name()) : Names{};
}

template <class Message>
Names name_in(const Message& call, const std::string& name) {
  Names parts = database_of(call);
  parts.append_range(parse_identifier(name));
  return parts;
}

Value namespace_value(const std::string& database) {
  return Value::of_items(Type::array(TypeId::kString),
                         database.empty() ? std::vector<Value>{} : std::vector{Value::of_string(database)});
}

/// Tables and functions are listed alike.
LocalData object_list(const char* fifth_column, const Rows& rows) {
  return local_rows({{"name", TypeId::kString},
                     {"catalog", TypeId::kString},
                     {"namespace", Type::array(TypeId::kString)},
                     {"description", TypeId::kString},
                     {fifth_column, TypeId::kString},
                     {"isTemporary", TypeId::kBoolean}},
                    rows);
}

LocalData table_list(const std::vector<TableDefinition>& tables) {
  constexpr const char* kKinds[] = {"MANAGED", "EXTERNAL", "VIEW"};
  Rows rows;
  for (const TableDefinition& table : tables) {
    const bool temporary = table.is_temporary();
    rows.push_back({Value::of_string(table.name),
                    temporary ? Value(TypeId::kString) : Value::of_string(kCatalogName),
                    namespace_value(table.database), text_value(table.comment),
                    Value::of_string(temporary ? "TEMPORARY" : kKinds[static_cast<int>(table.kind)]),
                    Value::of_boolean(temporary)});
  }
  return object_list("tableType", rows);
}

LocalData function_list(const std::vector<RoutineDefinition>& routines) {
  Rows rows;
  for (const RoutineDefinition& routine : routines) {
    const bool temporary = routine.database.empty();
    rows.push_back({Value::of_string(routine.name),
                    temporary ? Value(TypeId::kString) : Value::of_string(kCatalogName),
                    temporary ? Value(Type::array(TypeId::kString)) : namespace_value(routine.database),
                    text_value(routine.comment), Value(TypeId::kString), Value::of_boolean(temporary)});
  }
  return object_list("className", rows);
}

LocalData database_list(const Catalog& catalog, const std::vector<DatabaseDefinition>& databases,
                        const std::optional<std::string>& pattern = std::nullopt) {
  ResultRows rows;
  for (const DatabaseDefinition& database : databases) {
    if (matches_pattern(database.name, pattern))
      rows.push_back(
          {database.name, kCatalogName, database.comment, location_uri(catalog.location(database))});
  }
  return text_rows({"name", "catalog", "description", "locationUri"}, rows);
}

LocalData column_list(const TableDefinition& table) {
  Rows rows;
  for (const Field& column : table.schema) {
    const auto among = [&](const Names& names) {
      return Value::of_boolean(std::ranges::contains(names, column.name));
    };
    rows.push_back({Value::of_string(column.name), text_value(metadata_text(column.metadata, kCommentKey)),
                    Value::of_string(column.type.name()), Value::of_boolean(column.nullable),
                    among(table.partition_columns), among(table.bucket_columns),
                    among(table.cluster_columns)});
  }
  return local_rows({{"name", TypeId::kString},
                     {"description", TypeId::kString},
                     {"dataType", TypeId::kString},
                     {"nullable", TypeId::kBoolean},
                     {"isPartition", TypeId::kBoolean},
                     {"isBucket", TypeId::kBoolean},
                     {"isCluster", TypeId::kBoolean}},
                    rows);
}

bool function_exists(const Statement& statement, const Names& name) try {
  function_named(statement, name);
  return true;
} catch (const SparkError& error) {
  if (error.condition() != "UNRESOLVED_ROUTINE") throw;
  return false;
}

template <class Message>
PlanPtr create_table(Statement& statement, const Message& call, std::optional<std::string> comment,
                     IfExists if_exists) {
  CreateTable create{parse_identifier(call.table_name()),
                     {.comment = std::move(comment),
                      .provider = call.source(),
                      .location = call.path(),
                      .options = {call.options().begin(), call.options().end()}},
                     if_exists};
  if (call.has_schema()) create.table.schema = type_from_proto(call.schema(), statement.settings()).fields();
  run(statement, create);
  return make_plan(UnresolvedRelation{create.name});
}

/// Empty unless the call only looks.
std::optional<LocalData> look_up(Statement& statement, const CatalogCall& call) {
  Catalog& catalog = statement.catalog();
  const SqlSettings& settings = statement.settings();
  const auto named_database = [&](const std::string& text) {
    return database_name(parse_identifier(text), settings);
  };
  switch (call.cat_type_case()) {
    case CatalogCall::kCurrentCatalog:
      return local_value("value", Value::of_string(kCatalogName));
    case CatalogCall::kListCatalogs:
      return text_rows({"name", "description"},
                       ResultRows(matches_pattern(kCatalogName, pattern_of(call.list_catalogs())) ? 1 : 0,
                                  {kCatalogName, std::nullopt}),
                       1);
    case CatalogCall::kCurrentDatabase:
      return local_value("value", Value::of_string(settings.current_database));
    case CatalogCall::kListDatabases:
      return database_list(catalog, catalog.databases(), pattern_of(call.list_databases()));
    case CatalogCall::kGetDatabase:
      return database_list(catalog, {catalog.database(named_database(call.get_database().db_name()))});
    case CatalogCall::kDatabaseExists:
      return answer(catalog.find_database(named_database(call.database_exists().db_name())).has_value());
    case CatalogCall::kListTables:
      return table_list(tables_in(catalog, database_name(database_of(call.list_tables()), settings),
                                  pattern_of(call.list_tables())));
    case CatalogCall::kListViews: {
      auto views = tables_in(catalog, database_name(database_of(call.list_views()), settings),
                             pattern_of(call.list_views()));
      std::erase_if(views, std::not_fn(&TableDefinition::is_view));
      return table_list(views);
    }
    case CatalogCall::kGetTable:
      return table_list({catalog.table(name_in(call.get_table(), call.get_table().table_name()), settings)});
    case CatalogCall::kTableExists:
      return answer(
          catalog.find_on_path(name_in(call.table_exists(), call.table_exists().table_name()), settings)
              .has_value());
    case CatalogCall::kListColumns:
      return column_list(
          described_table(statement, name_in(call.list_columns(), call.list_columns().table_name())));
    case CatalogCall::kListFunctions:
      return function_list(functions_in(statement, {.database = database_of(call.list_functions()),
                                                    .pattern = pattern_of(call.list_functions())}));
    case CatalogCall::kGetFunction:
      return function_list(
          {function_named(statement, name_in(call.get_function(), call.get_function().function_name()))});
    case CatalogCall::kFunctionExists:
      return answer(function_exists(statement,
                                    name_in(call.function_exists(), call.function_exists().function_name())));
    case CatalogCall::kIsCached:
      return answer(is_cached(statement, parse_identifier(call.is_cached().table_name())));
    default:
      return std::nullopt;
  }
}

/// The statement that does what the call does.
PlanPtr command_for(const CatalogCall& call) {
  using enum ShowTable::What;
  const auto table = [](const auto& message) { return parse_identifier(message.table_name()); };
  switch (call.cat_type_case()) {
    case CatalogCall::kSetCurrentCatalog:
      return make_plan(SetCatalog{{call.set_current_catalog().catalog_name()}});
    case CatalogCall::kSetCurrentDatabase:
      return make_plan(UseDatabase{parse_identifier(call.set_current_database().db_name()), false});
    case CatalogCall::kCreateDatabase: {
      const auto& create = call.create_database();
      return make_plan(
          CreateDatabase{parse_identifier(create.db_name()),
                         {.properties = {create.properties().begin(), create.properties().end()}},
                         create.if_not_exists() ? IfExists::kIgnore : IfExists::kFail});
    }
    case CatalogCall::kDropDatabase:
      return make_plan(DropDatabase{parse_identifier(call.drop_database().db_name()),
                                    call.drop_database().if_exists(), call.drop_database().cascade()});
    case CatalogCall::kDropTable:
      return make_plan(DropTable{table(call.drop_table()), false, call.drop_table().if_exists()});
    case CatalogCall::kDropView:
      return make_plan(
          DropTable{parse_identifier(call.drop_view().view_name()), true, call.drop_view().if_exists()});
    case CatalogCall::kRecoverPartitions:
      return make_plan(RepairTable{table(call.recover_partitions())});
    case CatalogCall::kRefreshTable:
      return make_plan(RefreshTable{table(call.refresh_table())});
    case CatalogCall::kRefreshByPath:
      return make_plan(RefreshTable{});
    case CatalogCall::kTruncateTable:
      return make_plan(TruncateTable{table(call.truncate_table()), {}});
    case CatalogCall::kAnalyzeTable:
      return make_plan(
          AnalyzeTable{.name = table(call.analyze_table()), .scan = !call.analyze_table().no_scan()});
    case CatalogCall::kListPartitions:
      return make_plan(ShowTable{kPartitions, table(call.list_partitions())});
    case CatalogCall::kGetTableProperties:
      return make_plan(ShowTable{kProperties, table(call.get_table_properties())});
    case CatalogCall::kGetCreateTableString:
      return make_plan(ShowTable{call.get_create_table_string().as_serde() ? kHiveDefinition : kDefinition,
                                 table(call.get_create_table_string())});
    case CatalogCall::kUncacheTable:
      return make_plan(UncacheTable{table(call.uncache_table())});
    case CatalogCall::kClearCache:
      return make_plan(UncacheTable{});
    default:
      throw unsupported(str_cat("the catalog call ", case_name(call, call.cat_type_case())));
  }
}
}  // namespace

PlanPtr Translator::catalog_call(const proto::Relation& relation) {
  const CatalogCall& call = relation.catalog();
  Catalog& catalog = statement_.catalog();
  if (call.has_create_table() || call.has_create_external_table()) {
    // The client keeps the call as the table's DataFrame, and sends it again with each use.
    const std::string key = str_cat(relation.common().plan_id(), ' ', call.create_table().table_name(),
                                    call.create_external_table().table_name());
    const IfExists if_exists =
        statement_.session().created_tables.find(key) ? IfExists::kIgnore : IfExists::kFail;
    const auto& create = call.create_table();
    const PlanPtr table =
        call.has_create_table()
            ? create_table(statement_, create,
                           create.description().empty() ? std::nullopt : std::optional(create.description()),
                           if_exists)
            : create_table(statement_, call.create_external_table(), std::nullopt, if_exists);
    statement_.session().created_tables.put(key, true);
    return table;
  }
  std::optional<LocalData> result = look_up(statement_, call);
  if (call.has_drop_temp_view() || call.has_drop_global_temp_view()) {
    const auto view = call.has_drop_temp_view()
                          ? catalog.temp_views().find(call.drop_temp_view().view_name())
                          : catalog.global_views().find(call.drop_global_temp_view().view_name());
    if (view)
      run(statement_,
          DropTable{view->database.empty() ? Names{"system", "session", view->name} : full_name(*view), true,
                    true});
    result = answer(view.has_value());
  } else if (const auto& cache = call.cache_table(); call.has_cache_table()) {
    cache_table(statement_, parse_identifier(cache.table_name()),
                cache.has_storage_level() ? level_from_proto(cache.storage_level()) : StorageLevel{});
    result.emplace();
  } else if (!result) {
    result = run_if_command(statement_, command_for(call));
  }
  return scan_local(statement_, std::move(result).value_or({}));
}
}  // namespace skiff
