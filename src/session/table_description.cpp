#include <algorithm>

#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "plan/unresolved_plans.h"
#include "session/descriptions.h"
#include "session/partitions.h"
#include "session/table_details.h"
#include "sql/char_types.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
ResultRow column_row(const Field& column) {
  return {column.name, column.type.name(), metadata_text(column.metadata, kCommentKey)};
}

LocalData description(const ResultRows& rows) {
  return text_rows({"col_name", "data_type", "comment"}, rows, 1);
}

void add_columns(ResultRows& rows, const char* title, const Names& names, const Schema& schema) {
  if (names.empty()) return;
  rows.push_back({title, "", ""});
  rows.push_back({"# col_name", "data_type", "comment"});
  for (const std::string& name : names)
    rows.push_back(column_row(*std::ranges::find(schema, name, &Field::name)));
}

void add_section(ResultRows& rows, const char* title, const Details& details) {
  rows.push_back({"", "", ""});
  rows.push_back({title, "", ""});
  for (const Detail& detail : details) {
    if (detail.label != "Partition Columns") rows.push_back({detail.label, detail.text, ""});
  }
}

LocalData describe_column(const Statement& statement, const TableDefinition& table,
                          const DescribeTable& describe) {
  const bool case_sensitive = statement.settings().case_sensitive;
  const auto named = [&](const std::string& name) {
    return std::ranges::find_if(
        table.schema, [&](const Field& field) { return same_name(field.name, name, case_sensitive); });
  };
  const Names& parts = describe.column;
  const bool qualified = parts.size() > 1 && same_name(parts[parts.size() - 2], table.name, case_sensitive);
  const auto column = named(qualified ? parts.back() : parts[0]);
  if (column == table.schema.end())
    throw analysis_error("COLUMN_NOT_FOUND", str_cat("There is no column ", backticked(parts), '.'));
  if (!qualified && parts.size() > 1)
    throw analysis_error("_LEGACY_ERROR_TEMP_1060", "A nested column cannot be described.");
  ResultRows rows{{"col_name", column->name},
                  {"data_type", column->type.name()},
                  {"comment", metadata_text(column->metadata, kCommentKey).value_or("NULL")}};
  for (const char* figure :
       {"min", "max", "num_nulls", "distinct_count", "avg_col_len", "max_col_len", "histogram"}) {
    const auto found = table.statistics.find(str_cat(figure, ' ', column->name));
    if (describe.extended) rows.push_back({figure, found == table.statistics.end() ? "NULL" : found->second});
  }
  if (const auto text = metadata_text(column->metadata, kDefaultKey); text && describe.extended)
    rows.push_back({"default", text});
  return text_rows({"info_name", "info_value"}, rows);
}
}  // namespace

TableDefinition as_shown(TableDefinition table, const SqlSettings& settings) {
  if (table.schema_mode == SchemaMode::kUnbound) table.schema_mode = SchemaMode::kBinding;
  if (!settings.flag("spark.sql.legacy.viewSchemaBindingMode", true))
    table.schema_mode = SchemaMode::kUnbound;
  return table;
}

TableDefinition described_table(const Statement& statement, const Names& name) {
  TableDefinition table =
      as_shown(statement.catalog().table(name, statement.settings()), statement.settings());
  if (table.schema_mode != SchemaMode::kEvolution && table.schema_mode != SchemaMode::kTypeEvolution)
    return table;
  try {
    table.schema = schema_of(*statement.analyze(make_plan(UnresolvedRelation{name})));
    for (Field& column : table.schema) column = declared_field(column);
    if (table.schema_mode != SchemaMode::kEvolution) return table;
    table.query_columns.clear();
    for (const Field& column : table.schema) table.query_columns.push_back(column.name);
    return table;
  } catch (const SparkError&) {
    return table;  // A view that no longer works can still be described.
  }
}

LocalData run(Statement& statement, const Describe& describe) {
  ResultRows rows;
  for (const Field& column : schema_of(*statement.analyze(describe.query)))
    rows.push_back(column_row(column));
  return description(rows);
}

LocalData run(Statement& statement, const DescribeTable& describe) {
  const Catalog& catalog = statement.catalog();
  const TableDefinition table = described_table(statement, describe.name);
  if (!describe.column.empty()) return describe_column(statement, table, describe);
  std::optional<PartitionDefinition> partition;
  if (!describe.partition.empty()) {
    if (table.is_view()) throw analysis_error("FORBIDDEN_OPERATION", "A view has no partitions to describe.");
    partition = find_partition(statement, table, describe.partition);
  }
  if (describe.as_json)
    return text_rows({"json_metadata"}, {{table_json(catalog, table, partition ? &*partition : nullptr)}});
  ResultRows rows;
  for (const Field& column : table.schema) rows.push_back(column_row(column));
  add_columns(rows, "# Partition Information", table.partition_columns, table.schema);
  add_columns(rows, "# Clustering Information", table.cluster_columns, table.schema);
  if (table.is_temporary()) return description(rows);
  if (describe.extended && partition) {
    Details details{{"Database", table.database, ""}, {"Table", table.name, ""}};
    details.append_range(partition_details(catalog, table, *partition));
    add_section(rows, "# Detailed Partition Information", details);
    add_section(rows, "# Storage Information", storage_details(catalog, table));
  } else if (describe.extended) {
    add_section(rows, "# Detailed Table Information", table_details(catalog, table));
  }
  ResultRows defaults;
  for (const Field& column : table.schema) {
    if (auto text = metadata_text(column.metadata, kDefaultKey))
      defaults.push_back({column.name, column.type.name(), text});
  }
  if (!defaults.empty()) add_section(rows, "# Column Default Values", {});
  rows.append_range(defaults);
  return description(rows);
}
}  // namespace skiff
