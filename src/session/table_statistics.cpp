#include <algorithm>

#include "casts/cast.h"
#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "plan/unresolved_builders.h"
#include "plan/unresolved_plans.h"
#include "session/descriptions.h"
#include "session/partitions.h"
#include "sources/partition_folders.h"
#include "sql/char_types.h"
#include "vector/builder.h"

// ANALYZE. Its figures are only shown: the optimizer takes its own from the files.
namespace skiff {
namespace {
uint64_t folder_bytes(const std::string& folder, const SqlSettings& settings) {
  uint64_t bytes = 0;
  for (const FileStatus& file : data_files(folder, settings)) bytes += file.size;
  return bytes;
}

int fixed_width(const Type& type) {
  constexpr int kWidths[] = {1, 2, 4, 8, 16, 4, 8};
  return kWidths[static_cast<int>(type.physical())];
}

Exprs column_figures(const Field& column) {
  if (column.type.is_nested() || column.type.is(TypeId::kVariant)) {
    throw analysis_error("UNSUPPORTED_FEATURE.ANALYZE_UNSUPPORTED_COLUMN_TYPE",
                         str_cat("ANALYZE takes no column of type ", column.type.sql(), '.'));
  }
  const ExprPtr value = column_named(column.name);
  Exprs figures;
  const auto add = [&](std::string_view figure, const ExprPtr& expr) {
    figures.push_back(named(str_cat(figure, ' ', column.name), expr));
  };
  add("num_nulls", call_of("count_if", {call_of("isnull", {value})}));
  add("distinct_count",
      call_of("least", {call_of("approx_count_distinct", {value}), call_of("count", {value})}));
  if (column.type.physical() == Physical::kString) {
    const auto or_usual = [](const ExprPtr& length) {
      return call_of("coalesce", {length, make_literal(Value::of_long(20))});
    };
    add("avg_col_len", or_usual(call_of("ceil", {call_of("avg", {call_of("length", {value})})})));
    add("max_col_len", or_usual(call_of("max", {call_of("length", {value})})));
  } else {
    add("min", call_of("min", {value}));
    add("max", call_of("max", {value}));
    for (const char* figure : {"avg_col_len", "max_col_len"})
      add(figure, make_literal(Value::of_int(fixed_width(column.type))));
  }
  return figures;
}

/// Adds the number of rows and each of `figures` under its alias.
void measure(Statement& statement, const PlanPtr& rows, Exprs figures, Properties& statistics) {
  figures.push_back(named("rows", call_of("count", {make_literal(Value::of_int(1))})));
  const PlanPtr plan = statement.analyze(make_plan(UnresolvedSelect{rows, std::move(figures)}));
  const Batch batch = statement.collect(plan).at(0);
  for (size_t i = 0; i < plan->output.size(); ++i) {
    const Value text =
        cast_value(value_at(*batch.columns[i], 0), TypeId::kString, CastMode::kLegacy, statement.settings());
    statistics[plan->output[i].name] = text.is_null() ? "NULL" : text.bytes();
  }
}

void analyze_partitions(Statement& statement, const TableDefinition& table, const AnalyzeTable& analyze) {
  const Catalog& catalog = statement.catalog();
  const PartitionFilter filter(table, analyze.partition, statement.settings());
  const auto picked = filter.among(catalog.partitions(table));
  if (picked.empty() && !filter.picks_all())
    throw analysis_error("PARTITIONS_NOT_FOUND", "The table has no such partition.");
  Schema columns = partition_schema(table);
  for (Field& column : columns) column = queried_field(column);
  for (PartitionDefinition partition : picked) {
    partition.statistics["bytes"] =
        str_cat(folder_bytes(catalog.location(table, partition), statement.settings()));
    PlanPtr rows = make_plan(UnresolvedRelation{full_name(table)});
    const std::vector<Value> values = partition_folder_values(partition.name, columns, statement.settings());
    for (size_t i = 0; i < columns.size(); ++i)
      rows = make_plan(
          UnresolvedFilter{rows, call_of("<=>", {column_named(columns[i].name), make_literal(values[i])})});
    if (analyze.scan) measure(statement, rows, {}, partition.statistics);
    catalog.store().put(partition_owner(table), partition);
  }
}

void analyze_table(Statement& statement, const TableDefinition& table, const AnalyzeTable& analyze) {
  Catalog& catalog = statement.catalog();
  uint64_t bytes =
      table.partition_columns.empty() ? folder_bytes(catalog.location(table), statement.settings()) : 0;
  for (const PartitionDefinition& partition : catalog.partitions(table))
    bytes += folder_bytes(catalog.location(table, partition), statement.settings());
  Exprs figures;
  for (const std::string& name : analyze.columns.value_or({})) {
    const auto column = std::ranges::find_if(table.schema, [&](const Field& field) {
      return same_name(field.name, name, statement.settings().case_sensitive);
    });
    if (column == table.schema.end())
      throw analysis_error("COLUMN_NOT_FOUND", str_cat("There is no column `", name, "`."));
    figures.append_range(column_figures(*column));
  }
  for (const Field& column : analyze.columns == Names{} ? table.schema : Schema{})
    figures.append_range(column_figures(column));
  Properties statistics = table.statistics;
  if (statistics["bytes"] != str_cat(bytes)) statistics = {{"bytes", str_cat(bytes)}};
  if (analyze.scan)
    measure(statement, make_plan(UnresolvedRelation{full_name(table)}), std::move(figures), statistics);
  catalog.update(table, [&](TableDefinition& changed) { changed.statistics = statistics; });
}
}  // namespace

void run(Statement& statement, const AnalyzeTable& analyze) {
  Catalog& catalog = statement.catalog();
  if (analyze.whole_database) {
    for (const TableDefinition& table :
         tables_in(catalog, database_name(analyze.name, statement.settings()), std::nullopt)) {
      if (!table.is_view()) analyze_table(statement, table, analyze);
    }
    return;
  }
  const TableDefinition table = catalog.table(analyze.name, statement.settings());
  if (table.is_view()) {
    const char* temporary =
        analyze.columns ? "UNSUPPORTED_FEATURE.ANALYZE_UNCACHED_TEMP_VIEW" : "EXPECT_PERMANENT_VIEW_NOT_TEMP";
    throw analysis_error(table.is_temporary() ? temporary : "UNSUPPORTED_FEATURE.ANALYZE_VIEW",
                         "A view cannot be analyzed.");
  }
  (analyze.partition.empty() || analyze.columns ? analyze_table : analyze_partitions)(statement, table,
                                                                                      analyze);
}
}  // namespace skiff
