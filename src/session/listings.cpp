#include <algorithm>

#include "catalog/table_files.h"
#include "functions/string/regex.h"
#include "session/descriptions.h"
#include "session/partitions.h"
#include "session/schema_text.h"
#include "session/table_details.h"
#include "sql/char_types.h"
#include "types/text_cursor.h"

namespace skiff {
namespace {
std::string information(const Statement& statement, const TableDefinition& table, const PartitionSpec& spec) {
  const Catalog& catalog = statement.catalog();
  const auto lines = [](const Details& details) {
    return str_join(details, "",
                    [](const Detail& detail) { return str_cat(detail.label, ": ", detail.text, '\n'); });
  };
  if (!spec.empty()) return lines(partition_details(catalog, table, find_partition(statement, table, spec)));
  const Type plain = without_length_limits(Type::structure(table.schema));
  return str_cat(lines(table_details(catalog, as_shown(table, statement.settings()))),
                 "Schema: ", schema_tree(plain.fields(), INT32_MAX), '\n');
}

LocalData show_tables(Statement& statement, const ShowObjects& show) {
  using enum ShowObjects::What;
  Schema schema{{"namespace", TypeId::kString, false},
                {show.what == kViews ? "viewName" : "tableName", TypeId::kString, false},
                {"isTemporary", TypeId::kBoolean, false}};
  if (show.what == kTableDetails) schema.push_back({"information", TypeId::kString, false});
  const std::string database = database_name(show.database, statement.settings());
  auto tables = tables_in(statement.catalog(), database, show.pattern);
  if (!show.partition.empty())
    tables = {statement.catalog().table_of_files({database, *show.pattern}, statement.settings())};
  std::vector<std::vector<Value>> rows;
  for (const TableDefinition& table : tables) {
    if (show.what == kViews && !table.is_view()) continue;
    rows.push_back({Value::of_string(table.database), Value::of_string(table.name),
                    Value::of_boolean(table.is_temporary())});
    if (show.what == kTableDetails)
      rows.back().push_back(Value::of_string(information(statement, table, show.partition)));
  }
  return local_rows(std::move(schema), rows);
}

LocalData show_properties(const TableDefinition& table, const std::optional<std::string>& key) {
  Properties all = table.properties;
  for (const auto& [name, value] : table.options) all["option." + name] = value;
  if (!table.cluster_columns.empty()) all["clusteringColumns"] = clustering_json(table);
  all = redacted(std::move(all));
  if (key && !table.is_temporary()) {
    const std::string name = str_join(full_name(table), ".", quote_if_needed);
    all = {
        {*key, all.contains(*key) ? all[*key] : str_cat("Table ", name, " does not have property: ", *key)}};
  }
  ResultRows rows;
  for (const auto& [name, value] : all) rows.push_back({name, value});
  return text_rows({"key", "value"}, rows);
}

LocalData show_partitions(const Statement& statement, const ShowTable& show) {
  const TableDefinition table = statement.catalog().table_of_files(show.name, statement.settings());
  if (table.partition_columns.empty()) {
    throw analysis_error("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY",
                         str_cat("The table `", table.name, "` is not partitioned."));
  }
  ResultRows rows;
  for (const auto& partition : PartitionFilter(table, show.partition, statement.settings())
                                   .among(statement.catalog().partitions(table)))
    rows.push_back({partition.name});
  return text_rows({"partition"}, rows);
}
}  // namespace

bool matches_pattern(const std::string& name, const std::optional<std::string>& pattern) {
  if (!pattern) return true;
  std::string regex;
  for (const char letter : trim_blanks(*pattern)) regex += letter == '*' ? ".*" : std::string(1, letter);
  try {
    const Regex compiled(str_cat("(?i)\\A(?:", regex, ")\\z"), "LIKE");
    return Matcher(compiled, name).next();
  } catch (const SparkError&) {
    return false;  // As in Spark, a malformed pattern matches nothing.
  }
}

std::vector<TableDefinition> tables_in(Catalog& catalog, const std::string& database,
                                       const std::optional<std::string>& pattern) {
  std::vector<TableDefinition> tables =
      database == kGlobalDatabase ? catalog.global_views().all()
                                  : catalog.store().list<TableDefinition>(catalog.database(database).name);
  tables.append_range(catalog.temp_views().all());
  for (TableDefinition& table : tables) table.name = ascii_lower(table.name);
  std::erase_if(tables, [&](const TableDefinition& table) { return !matches_pattern(table.name, pattern); });
  return tables;
}

LocalData run(Statement& statement, const ShowObjects& show) {
  using enum ShowObjects::What;
  if (show.what == kCurrentDatabase)
    return text_rows({"catalog", "namespace"}, {{kCatalogName, statement.settings().current_database}});
  if (show.what != kCatalogs && show.what != kDatabases) return show_tables(statement, show);
  ResultRows rows;
  if (show.what == kCatalogs) {
    if (matches_pattern(kCatalogName, show.pattern)) rows.push_back({kCatalogName});
    return text_rows({"catalog"}, rows);
  }
  if (!show.database.empty() && show.database != Names{kCatalogName}) {
    statement.catalog().database(database_name(show.database, statement.settings()));
    return text_rows({"namespace"}, rows);
  }
  for (const DatabaseDefinition& database : statement.catalog().databases()) {
    if (matches_pattern(database.name, show.pattern)) rows.push_back({database.name});
  }
  return text_rows({"namespace"}, rows);
}

LocalData run(Statement& statement, const ShowTable& show) {
  using enum ShowTable::What;
  if (show.what == kPartitions) return show_partitions(statement, show);
  const TableDefinition table = described_table(statement, show.name);
  if (show.what == kProperties) return show_properties(table, show.property);
  if (show.what == kColumns) {
    ResultRows rows;
    for (const Field& column : table.schema) rows.push_back({column.name});
    return text_rows({"col_name"}, rows);
  }
  if (table.is_temporary())
    throw analysis_error("EXPECT_PERMANENT_VIEW_NOT_TEMP",
                         str_cat(backticked(show.name), " is a temporary view."));
  if (show.what == kHiveDefinition && !table.is_view())
    throw analysis_error("UNSUPPORTED_SHOW_CREATE_TABLE.ON_DATA_SOURCE_TABLE_WITH_AS_SERDE",
                         "AS SERDE is for Hive's tables.");
  return text_rows({"createtab_stmt"}, {{create_statement(statement.catalog(), table)}});
}

LocalData run(Statement& statement, const DescribeDatabase& describe) {
  const Catalog& catalog = statement.catalog();
  const DatabaseDefinition database = catalog.database(database_name(describe.name, statement.settings()));
  ResultRows rows{
      {"Catalog Name", kCatalogName}, {"Namespace Name", database.name}, {"Comment", database.comment}};
  if (!database.collation.empty()) rows.push_back({"Collation", database.collation});
  rows.push_back({"Location", location_uri(catalog.location(database))});
  rows.push_back({"Owner", statement.settings().user});
  const std::string pairs = str_join(redacted(database.properties), ", ", [](const auto& pair) {
    return str_cat('(', pair.first, ',', pair.second, ')');
  });
  if (describe.extended) rows.push_back({"Properties", pairs.empty() ? "" : str_cat('(', pairs, ')')});
  return text_rows({"info_name", "info_value"}, rows, 1);
}
}  // namespace skiff
