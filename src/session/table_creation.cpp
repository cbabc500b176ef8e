#include <algorithm>

#include "analyzer/insertion.h"
#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "plan/collations.h"
#include "plan/expressions.h"
#include "plan/plans.h"
#include "session/partitions.h"
#include "session/tables.h"
#include "sources/schema_merge.h"
#include "sql/char_types.h"
#include "types/collation.h"
#include "types/field_metadata.h"
#include "types/value_text.h"

namespace skiff {
namespace {
/// Spells each of `names` as the table does.
void match_columns(Names& names, const Schema& schema, std::string_view role, const SqlSettings& settings) {
  Schema found;
  for (std::string& name : names) {
    const auto column = std::ranges::find_if(
        schema, [&](const Field& field) { return same_name(field.name, name, settings.case_sensitive); });
    if (column == schema.end())
      throw analysis_error("COLUMN_NOT_DEFINED_IN_TABLE",
                           str_cat("The table has no column `", name, "` to ", role, " by."));
    name = column->name;
    found.push_back(*column);
  }
  check_unique_names(found, settings.case_sensitive);
}

/// Checks the columns, and puts those that partition the table last.
void settle_columns(const Statement& statement, TableDefinition& table) {
  const SqlSettings& settings = statement.settings();
  check_unique_names(table.schema, settings.case_sensitive);
  match_columns(table.partition_columns, table.schema, "partition", settings);
  match_columns(table.cluster_columns, table.schema, "cluster", settings);
  match_columns(table.bucket_columns, table.schema, "bucket", settings);
  match_columns(table.sort_columns, table.schema, "sort", settings);
  if (!table.cluster_columns.empty() && (!table.partition_columns.empty() || table.buckets != 0)) {
    throw analysis_error(table.buckets != 0 ? "SPECIFY_CLUSTER_BY_WITH_BUCKETING_IS_NOT_ALLOWED"
                                            : "SPECIFY_CLUSTER_BY_WITH_PARTITIONED_BY_IS_NOT_ALLOWED",
                         "CLUSTER BY goes with neither partitions nor buckets.");
  }
  if (!table.bucket_columns.empty() && table.buckets < 1)
    throw analysis_error("INVALID_BUCKET_COUNT", "A table has at least one bucket.");
  for (Field& column : table.schema) column = stored_column(statement, table, column);
  for (const std::string& name : table.partition_columns) {
    const auto column = std::ranges::find(table.schema, name, &Field::name);
    std::rotate(column, column + 1, table.schema.end());
  }
  // The writer refuses columns that the format or a folder's name cannot hold.
  FileWrite trial{
      table.provider, "", {}, SaveMode::kAppend, table.partition_columns, source_options_of(table.options)};
  for (const Field& column : table.schema) trial.schema.push_back(queried_field(column));
  check_writable(trial, settings);
}

void take_location(const Statement& statement, TableDefinition& table) {
  const Catalog& catalog = statement.catalog();
  const DatabaseDefinition database = catalog.database(table.database);
  table.location = absolute_location(table.location, catalog.location(database));
  const auto path = std::ranges::find_if(
      table.options, [](const auto& option) { return ascii_lower(option.first) == "path"; });
  if (path != table.options.end()) {
    if (!table.location.empty())
      throw SparkError(ErrorKind::kParse, "_LEGACY_ERROR_TEMP_0032",
                       "Give LOCATION or the option path, not both.");
    table.location = absolute_location(path->second, catalog.location(database));
    table.options.erase(path);
  }
  table.kind = table.location.empty() ? TableKind::kManaged : TableKind::kExternal;
  if (table.location.empty() && !database.location.empty())
    table.location = str_cat(database.location, '/', table.name);
  if (table.collation.empty()) table.collation = database.collation;
}

void copy_shape(const TableDefinition& model, TableDefinition& table) {
  table.schema = model.schema;
  table.partition_columns = model.partition_columns;
  table.cluster_columns = model.cluster_columns;
  table.bucket_columns = model.bucket_columns;
  table.sort_columns = model.sort_columns;
  table.buckets = model.buckets;
  table.options.insert(model.options.begin(), model.options.end());
  if (table.provider.empty()) table.provider = model.provider;
}

/// Takes the columns from the files that are there.
void infer_columns(const Statement& statement, TableDefinition& table) {
  const std::string location = statement.catalog().location(table);
  if (table.kind == TableKind::kManaged)
    throw analysis_error("UNABLE_TO_INFER_SCHEMA",
                         "The table needs columns, a query or a location with files.");
  const TablePtr files = open_files(
      {table.provider, {location}, std::nullopt, source_options_of(table.options)}, statement.settings());
  table.schema = files->schema();
  table.partition_columns = partition_columns_of(*files);
}

PlanPtr in_table_order(const PlanPtr& rows, const TableDefinition& table) {
  NamedExprs columns;
  for (const Field& field : table.schema)
    columns.append_range(pass_columns({*std::ranges::find(rows->output, field.name, &Attribute::name)}));
  return make_plan(Project{rows, std::move(columns)});
}

/// Makes the table, in place of `replaced` if that is given. The files come first, so a failure leaves
/// nothing.
void create_table(Statement& statement, const CreateTable& create,
                  const std::optional<TableDefinition>& replaced) {
  Catalog& catalog = statement.catalog();
  const SqlSettings& settings = statement.settings();
  TableDefinition table = create.table;
  const StoredName name = stored_name(create.name, settings);
  table.database = name.database;
  table.name = name.name;
  table.created_micros = settings.now_micros;
  check_stored_name(table.name);
  take_location(statement, table);
  if (!create.like.empty()) copy_shape(catalog.table(create.like, settings), table);
  if (table.provider.empty()) table.provider = statement.setting("spark.sql.sources.default");
  if (ascii_lower(table.provider) == "jdbc") throw unsupported("a stored table USING jdbc");
  if (auto comment = table.properties.extract("comment")) table.comment = comment.mapped();
  const PlanPtr rows = create.query ? statement.analyze(create.query) : nullptr;
  if (rows) {
    for (const Field& column : schema_of(*rows)) table.schema.push_back(declared_field(column));
  }
  const bool taken = !replaced && catalog.store().find<TableDefinition>(table.database, table.name);
  if (taken && create.if_exists == IfExists::kIgnore) return;
  if (!taken && !rows && table.schema.empty()) infer_columns(statement, table);
  settle_columns(statement, table);
  if (taken) throw table_exists(table);

  const std::string location = catalog.location(table);
  const bool reuses_folder = replaced && catalog.location(*replaced) == location;
  if (table.kind == TableKind::kManaged && !reuses_folder && !is_vacant(location, settings))
    throw location_taken(location);
  const bool overwrites = reuses_folder || create.if_exists == IfExists::kReplace ||
                          settings.flag("spark.sql.legacy.allowNonEmptyLocationInCTAS");
  if (rows && !overwrites && !is_vacant(location, settings)) {
    throw analysis_error("CREATE_TABLE_AS_SELECT_WITH_NON_EMPTY_DIRECTORY",
                         str_cat("There are files at ", location_uri(location), " already."));
  }
  Names partitions;
  if (rows) {
    const auto check_still_free = [&](const Names&) {
      if (!overwrites && catalog.store().find<TableDefinition>(table.database, table.name))
        throw table_exists(table);
    };
    // The write claims the folder by making it, so that of two rivals only one succeeds.
    const Location place = locate(location, settings.overrides);
    if (!overwrites && table.kind == TableKind::kManaged && place.storage->status(place.path) &&
        is_vacant(location, settings))
      remove_folder(location, settings);
    const SaveMode first_mode =
        table.kind == TableKind::kManaged ? SaveMode::kErrorIfExists : SaveMode::kAppend;
    partitions = write_rows(statement, table, in_table_order(rows, table),
                            overwrites ? SaveMode::kOverwrite : first_mode,
                            {{"partitionOverwriteMode", "static"}}, check_still_free);
  }
  catalog.store().transact([&] {
    catalog.database(table.database);
    if (replaced) {
      drop_partitions(catalog, *replaced, catalog.partitions(*replaced), false, settings);
    } else if (catalog.store().find<TableDefinition>(table.database, table.name)) {
      if (create.if_exists == IfExists::kIgnore) return;
      throw table_exists(table);
    }
    catalog.store().put(table.database, table);
    register_partitions(statement, table, partitions);
  });
  if (replaced && replaced->kind == TableKind::kManaged && !reuses_folder)
    remove_folder(catalog.location(*replaced), settings);
}

void append_to(Statement& statement, const TableDefinition& table, const CreateTable& create) {
  const TableDefinition& asked = create.table;
  if (table.is_view()) throw analysis_error("_LEGACY_ERROR_TEMP_1158", "Rows cannot be saved into a view.");
  const std::string provider =
      asked.provider.empty() ? statement.setting("spark.sql.sources.default") : asked.provider;
  if (ascii_lower(provider) != ascii_lower(table.provider)) {
    throw analysis_error("_LEGACY_ERROR_TEMP_1159",
                         str_cat("The table's format is ", table.provider, ", not ", provider, '.'));
  }
  const PlanPtr rows = statement.analyze(create.query);
  if (rows->output.size() != table.schema.size()) {
    throw analysis_error("_LEGACY_ERROR_TEMP_1161",
                         str_cat("The table has ", table.schema.size(), " columns, and the rows have ",
                                 rows->output.size(), '.'));
  }
  for (const Field& column : table.schema) {
    const auto is_it = [&](const Attribute& given) {
      return same_name(given.name, column.name, statement.settings().case_sensitive);
    };
    if (std::ranges::none_of(rows->output, is_it))
      throw analysis_error("_LEGACY_ERROR_TEMP_1162",
                           str_cat("The rows lack the column `", column.name, "`."));
  }
  if (!std::ranges::equal(asked.partition_columns, table.partition_columns, {}, ascii_lower, ascii_lower)) {
    throw analysis_error(
        "_LEGACY_ERROR_TEMP_1163",
        str_cat("The table is partitioned by (", str_join(table.partition_columns, ", ", std::identity()),
                "). Give the same to partitionBy."));
  }
  if (asked.buckets != table.buckets ||
      !std::ranges::equal(asked.bucket_columns, table.bucket_columns, {}, ascii_lower, ascii_lower) ||
      !std::ranges::equal(asked.sort_columns, table.sort_columns, {}, ascii_lower, ascii_lower))
    throw analysis_error("_LEGACY_ERROR_TEMP_1164", "Give bucketBy and sortBy as the table has them.");
  run(statement,
      Insert{{{.name = full_name(table), .query = rows, .by_name = true, .options = asked.options}}});
}
}  // namespace

Field stored_column(const Statement& statement, const TableDefinition& table, Field column) {
  if (!table.collation.empty())
    column.type = with_default_collation(column.type, unspelled(collation_named(table.collation)));
  column.type = column.type.as_nullable();
  column.nullable = true;
  if (!metadata_text(column.metadata, kDefaultKey)) return column;
  const Value first = default_value(column, statement.catalog(), statement.settings())->as<Literal>()->value;
  if (!metadata_text(column.metadata, kFirstDefaultKey))
    set_metadata_text(column.metadata, kFirstDefaultKey, to_sql(first));
  return column;
}

void run(Statement& statement, const CreateTable& create) { create_table(statement, create, std::nullopt); }

void save_as_table(Statement& statement, CreateTable create, SaveMode mode) {
  const auto old = statement.catalog().find_table(create.name, statement.settings(), Temporaries::kHidden);
  if (old && mode == SaveMode::kIgnore) return;
  if (old && mode == SaveMode::kAppend) {
    append_to(statement, *old, create);
    return;
  }
  if (mode == SaveMode::kOverwrite) create.if_exists = IfExists::kReplace;
  create_table(statement, create, mode == SaveMode::kOverwrite ? old : std::nullopt);
}

void uncache(Catalog& catalog, const TableDefinition& table) {
  catalog.cached_plans().remove({.name = ascii_lower(backticked(full_name(table)))});
}

void drop_stored(Catalog& catalog, const TableDefinition& table, const SqlSettings& settings) {
  uncache(catalog, table);
  const std::vector<PartitionDefinition> partitions = catalog.partitions(table);
  catalog.store().transact([&] {
    drop_partitions(catalog, table, catalog.partitions(table), false, settings);
    catalog.store().erase<TableDefinition>(table.database, table.name);
  });
  if (table.kind != TableKind::kManaged) return;
  remove_folder(catalog.location(table), settings);
  for (const PartitionDefinition& partition : partitions) {
    if (!partition.location.empty()) remove_folder(partition.location, settings);
  }
}

void run(Statement& statement, const DropTable& drop) {
  Catalog& catalog = statement.catalog();
  const auto table = catalog.find_table(drop.name, statement.settings());
  if (!table && drop.if_exists) return;
  if (!table) throw table_not_found(drop.name);
  if (table->is_temporary()) {
    uncache(catalog, *table);
    (table->database.empty() ? catalog.temp_views() : catalog.global_views()).drop(table->name);
  } else if (drop.is_view && !table->is_view()) {
    throw analysis_error("WRONG_COMMAND_FOR_OBJECT_TYPE",
                         str_cat(backticked(drop.name), " is a table. Use DROP TABLE."));
  } else {
    drop_stored(catalog, *table, statement.settings());
  }
}
}  // namespace skiff
