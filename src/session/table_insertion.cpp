#include <algorithm>
#include <set>

#include "analyzer/insertion.h"
#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "plan/calls.h"
#include "plan/expressions.h"
#include "plan/plans.h"
#include "session/partitions.h"
#include "session/tables.h"

namespace skiff {
namespace {
void write_directory(Statement& statement, const InsertTarget& insert) {
  FileWrite target{.format = insert.directory_format,
                   .mode = SaveMode::kOverwrite,
                   .options = source_options_of(insert.options)};
  target.path = target.options.extract("path").mapped();
  statement.write(statement.analyze(insert.query), std::move(target));
}

/// The rows in the order of the table's sort columns, each with its bucket's number as a last column.
PlanPtr in_buckets(PlanPtr rows, const TableDefinition& table, const SqlSettings& settings) {
  const auto columns_named = [&](const Names& names) {
    Exprs columns;
    for (const std::string& name : names) {
      const auto found = std::ranges::find_if(table.schema, [&](const Field& field) {
        return same_name(field.name, name, settings.case_sensitive);
      });
      const auto place = static_cast<size_t>(found - table.schema.begin());
      if (place + table.partition_columns.size() >= table.schema.size() || place >= rows->output.size())
        throw analysis_error("_LEGACY_ERROR_TEMP_1166",
                             str_cat("The partition column `", name, "` cannot choose or sort buckets."));
      columns.push_back(make_column(rows->output[place]));
    }
    return columns;
  };
  const ExprPtr hash = make_scalar_call("hash", columns_named(table.bucket_columns), settings);
  const ExprPtr count = make_literal(Value::of_int(static_cast<int32_t>(table.buckets)));
  NamedExprs columns = pass_columns(rows->output);
  columns.push_back(name_expr(str_cat('\0', "bucket"), make_scalar_call("pmod", {hash, count}, settings)));
  SortKeys keys;
  for (const ExprPtr& column : columns_named(table.sort_columns)) keys.push_back({column});
  if (!keys.empty()) rows = make_plan(Sort{rows, std::move(keys), false});
  return make_plan(Project{rows, std::move(columns)});
}

/// Writes straight into the partition's folder, wherever that is.
void insert_into_partition(Statement& statement, const TableDefinition& table, const InsertTarget& insert,
                           const PartitionFilter& filter, const PlanPtr& rows) {
  const Catalog& catalog = statement.catalog();
  const auto known = filter.among(catalog.partitions(table));
  if (!known.empty() && insert.if_partition_absent) return;
  const PartitionDefinition partition = known.empty() ? PartitionDefinition{filter.name()} : known[0];
  TableDefinition folder = table;
  folder.location = catalog.location(table, partition);
  folder.partition_columns.clear();
  const Attributes data(rows->output.begin(), rows->output.end() - std::ssize(table.partition_columns));
  write_rows(statement, folder, make_plan(Project{rows, pass_columns(data)}),
             insert.overwrite ? SaveMode::kOverwrite : SaveMode::kAppend, insert.options,
             [&](const Names&) { register_partitions(statement, table, {partition.name}); });
}

void insert_into_table(Statement& statement, const TableDefinition& table, const InsertTarget& insert,
                       const PartitionFilter& filter, const PlanPtr& rows) {
  Catalog& catalog = statement.catalog();
  SourceOptions options = source_options_of(insert.options);
  options.merge(source_options_of(table.options));
  const bool keeps_unwritten =
      !insert.overwrite ||
      Options(options, statement.settings())
              .choice({"partitionOverwriteMode", "spark.sql.sources.partitionOverwriteMode"},
                      {"static", "dynamic"}) == "dynamic";
  options["partitionoverwritemode"] = keeps_unwritten || !filter.picks_all() ? "dynamic" : "static";
  // A partition that is registered before its files are published is just empty.
  const auto register_written = [&](const Names& written) {
    for (const std::string& name : written) {
      const auto known = catalog.store().find<PartitionDefinition>(partition_owner(table), name);
      if (known && catalog.location(table, *known) != catalog.location(table, {name}))
        throw unsupported(
            str_cat("writing to ", name, ", which has its own location, without naming it in PARTITION"));
    }
    register_partitions(statement, table, written);
  };
  std::vector<PartitionDefinition> replaced;
  if (!keeps_unwritten && !table.partition_columns.empty())
    replaced = filter.among(catalog.partitions(table));
  Names superseded;
  for (const auto& partition : replaced) {
    if (catalog.location(table, partition) == catalog.location(table, {partition.name}))
      superseded.push_back(partition.name);
  }
  const Names written =
      write_rows(statement, table, rows, insert.overwrite ? SaveMode::kOverwrite : SaveMode::kAppend, options,
                 register_written, superseded);
  std::erase_if(replaced,
                [&](const auto& partition) { return std::ranges::binary_search(written, partition.name); });
  if (!replaced.empty()) drop_partitions(catalog, table, replaced, true, statement.settings());
}
}  // namespace

Names write_rows(Statement& statement, const TableDefinition& table, const PlanPtr& rows, SaveMode mode,
                 const Properties& options, const std::function<void(const Names&)>& before_publishing,
                 const Names& superseded) {
  FileWrite target{table.provider,          statement.catalog().location(table), {}, mode,
                   table.partition_columns, source_options_of(options)};
  target.options.merge(source_options_of(table.options));
  target.superseded = superseded;
  target.is_bucketed = table.buckets > 0;
  Names written;
  target.before_publishing = [&](const Names& folders) {
    written = folders;
    if (before_publishing) before_publishing(folders);
  };
  statement.write(table.buckets > 0 ? in_buckets(rows, table, statement.settings()) : rows,
                  std::move(target));
  return written;
}

void run(Statement& statement, const Insert& insert) {
  Catalog& catalog = statement.catalog();
  const SqlSettings& settings = statement.settings();
  // All targets are resolved first, so that each reads the tables as they were.
  std::vector<std::function<void()>> writes;
  for (InsertTarget target : insert.targets) {
    if (target.name.empty()) {
      writes.emplace_back([&, target] { write_directory(statement, target); });
      continue;
    }
    const TableDefinition table = catalog.table_of_files(target.name, settings);
    if (table.partition_columns.empty() && !target.partition.empty())
      throw analysis_error("PARTITIONS_NOT_FOUND",
                           str_cat("The table `", table.name, "` is not partitioned."));
    const PartitionFilter filter(table, target.partition, settings);
    if (!target.partition.empty() && target.partition.size() != table.partition_columns.size())
      throw analysis_error("_LEGACY_ERROR_TEMP_1169",
                           "PARTITION must name each of the table's partition columns.");
    target.partition = filter.spec();
    const PlanPtr rows = rows_to_insert(target, table, catalog, settings, statement.names());
    writes.emplace_back([&, table, target, filter, rows] {
      (filter.picks_one() ? insert_into_partition : insert_into_table)(statement, table, target, filter,
                                                                       rows);
      if (!table.statistics.empty())
        catalog.update(table, [](TableDefinition& changed) { changed.statistics.clear(); });
    });
  }
  for (const auto& write : writes) write();
}
}  // namespace skiff
