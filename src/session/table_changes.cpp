#include <algorithm>

#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "session/partitions.h"
#include "session/tables.h"
#include "sources/schema_merge.h"
#include "types/field_metadata.h"

namespace skiff {
namespace {
TableDefinition table_or_view(const Statement& statement, const Names& name, bool is_view) {
  TableDefinition table = statement.catalog().table(name, statement.settings());
  if (is_view && !table.is_view())
    throw analysis_error("EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE",
                         str_cat(backticked(name), " is a table. Use ALTER TABLE."));
  return table;
}

Field& column_named(TableDefinition& table, const std::string& name, const SqlSettings& settings) {
  const auto found = std::ranges::find_if(
      table.schema, [&](const Field& field) { return same_name(field.name, name, settings.case_sensitive); });
  if (found != table.schema.end()) return *found;
  throw analysis_error("UNRESOLVED_COLUMN.WITH_SUGGESTION",
                       str_cat("The table has no column `", name, "`. It has ",
                               str_join(table.schema, ", ", std::mem_fn(&Field::name)), '.'));
}

bool differ_only_in_collations(const Type& left, const Type& right) {
  if (left.id() != right.id()) return false;
  if (left.is(TypeId::kString))
    return left.length_limit() == right.length_limit() && left.length() == right.length();
  if (!left.is_nested()) return left == right;
  return std::ranges::equal(left.fields(), right.fields(), [](const Field& one, const Field& other) {
    return one.name == other.name && differ_only_in_collations(one.type, other.type);
  });
}

void rename_temporary(Catalog& catalog, const TableDefinition& view, const Names& to) {
  if (to.size() > 1 && view.database.empty())
    throw analysis_error("_LEGACY_ERROR_TEMP_1074", "A temporary view's name has one part.");
  ViewStore& views = view.database.empty() ? catalog.temp_views() : catalog.global_views();
  TableDefinition renamed = view;
  renamed.name = to.back();
  if (!views.put(renamed.name, renamed, false)) throw table_exists(renamed);
  views.drop(view.name);
}
}  // namespace

void run(Statement& statement, const RenameTable& rename) {
  Catalog& catalog = statement.catalog();
  Metastore& store = catalog.store();
  uncache(catalog, catalog.table(rename.name, statement.settings()));
  if (const TableDefinition view = table_or_view(statement, rename.name, rename.is_view);
      view.is_temporary()) {
    rename_temporary(catalog, view, rename.to);
    return;
  }
  store.transact([&] {
    const TableDefinition old = catalog.table(rename.name, statement.settings());
    const StoredName to = stored_name(rename.to, statement.settings());
    if (rename.to.size() > 1 && to.database != old.database)
      throw analysis_error("_LEGACY_ERROR_TEMP_1073", "RENAME cannot move a table to another database.");
    check_stored_name(to.name);
    TableDefinition table = old;
    table.name = to.name;
    if (store.find<TableDefinition>(table.database, table.name)) throw table_exists(table);
    const bool moves = table.kind == TableKind::kManaged;
    if (moves && !table.location.empty())
      table.location = str_cat(catalog.location(catalog.database(table.database)), '/', table.name);
    for (PartitionDefinition partition : catalog.partitions(old)) {
      store.erase<PartitionDefinition>(partition_owner(old), partition.name);
      const std::string below = catalog.location(old) + '/';
      if (moves && partition.location.starts_with(below))
        partition.location.replace(0, below.size() - 1, catalog.location(table));
      store.put(partition_owner(table), partition);
    }
    store.erase<TableDefinition>(old.database, old.name);
    store.put(table.database, table);
    if (moves) move_folder(catalog.location(old), catalog.location(table), statement.settings());
  });
}

void run(Statement& statement, const AlterTable& alter) {
  Catalog& catalog = statement.catalog();
  const TableDefinition found = table_or_view(statement, alter.name, alter.is_view);
  if (found.is_view() && !alter.is_view) {
    const bool of_properties = !alter.properties.empty() || !alter.unset.empty();
    throw analysis_error(
        of_properties ? "EXPECT_TABLE_NOT_VIEW.USE_ALTER_VIEW" : "EXPECT_TABLE_NOT_VIEW.NO_ALTERNATIVE",
        str_cat(backticked(alter.name), " is a view."));
  }
  if (found.is_temporary())
    throw analysis_error("EXPECT_PERMANENT_VIEW_NOT_TEMP", "A temporary view has no properties.");
  if (alter.location == "") throw analysis_error("INVALID_EMPTY_LOCATION", "The location is empty.");
  if (alter.location && !alter.partition.empty()) {
    PartitionDefinition partition = find_partition(statement, found, alter.partition);
    partition.location = absolute_location(*alter.location, catalog.location(found));
    catalog.store().put(partition_owner(found), partition);
    return;
  }
  catalog.update(found, [&](TableDefinition& table) {
    for (const auto& [key, value] : alter.properties) table.properties[key] = value;
    if (auto comment = table.properties.extract("comment")) table.comment = comment.mapped();
    for (const std::string& key : alter.unset) table.properties.erase(key);
    if (std::ranges::contains(alter.unset, "comment")) table.comment.reset();
    for (const auto& [key, value] : alter.options) table.options[key] = value;
    if (alter.comment) table.comment = *alter.comment;
    table.collation = alter.collation.value_or(table.collation);
    if (alter.cluster_columns) {
      table.cluster_columns = *alter.cluster_columns;
      for (std::string& name : table.cluster_columns)
        name = column_named(table, name, statement.settings()).name;
    }
    if (!alter.location) return;
    // The partitions stay where they are.
    for (PartitionDefinition partition : catalog.partitions(table)) {
      partition.location = catalog.location(table, partition);
      catalog.store().put(partition_owner(table), partition);
    }
    table.location = absolute_location(*alter.location, catalog.location(catalog.database(table.database)));
  });
}

void run(Statement& statement, const AddColumns& add) {
  Catalog& catalog = statement.catalog();
  catalog.update(catalog.table_of_files(add.name, statement.settings()), [&](TableDefinition& table) {
    for (const Field& column : add.columns) {
      if (!column.nullable)
        throw analysis_error("_LEGACY_ERROR_TEMP_1052", "A column that is added cannot be NOT NULL.");
      table.schema.insert(table.schema.end() - std::ssize(table.partition_columns),
                          stored_column(statement, table, column));
      if (metadata_text(column.metadata, kDefaultKey)) table.backfilled_columns.push_back(column.name);
    }
    check_unique_names(table.schema, statement.settings().case_sensitive);
  });
}

void run(Statement& statement, const AlterColumn& alter) {
  Catalog& catalog = statement.catalog();
  catalog.update(catalog.table_of_files(alter.name, statement.settings()), [&](TableDefinition& table) {
    Field& column = column_named(table, alter.column[0], statement.settings());
    if (alter.column.size() > 1)
      throw analysis_error("UNSUPPORTED_FEATURE.TABLE_OPERATION",
                           "A table of files cannot alter a nested column.");
    if (std::ranges::contains(table.partition_columns, column.name))
      throw analysis_error("CANNOT_ALTER_PARTITION_COLUMN",
                           str_cat("The column `", column.name, "` partitions the table."));
    if (alter.type) {
      const Type& type = *alter.type;
      if (!differ_only_in_collations(column.type, type)) {
        throw analysis_error("NOT_SUPPORTED_CHANGE_COLUMN",
                             str_cat("The column `", column.name, "` cannot change from ", column.type.sql(),
                                     " to ", type.sql(), '.'));
      }
      column.type = type.as_nullable();
    }
    if (alter.comment) set_metadata_text(column.metadata, kCommentKey, alter.comment);
    if (alter.default_text) set_metadata_text(column.metadata, kDefaultKey, *alter.default_text);
    column = stored_column(statement, alter.type ? table : TableDefinition{}, column);
  });
}

void run(Statement& statement, const RefusedTableOperation& operation) {
  statement.catalog().table_of_files(operation.name, statement.settings());
  throw analysis_error("UNSUPPORTED_FEATURE.TABLE_OPERATION",
                       str_cat("A table of files does not support ", operation.operation, '.'));
}

void run(Statement& statement, const RefreshTable& refresh) {
  if (!refresh.name.empty()) statement.catalog().table(refresh.name, statement.settings());
}
}  // namespace skiff
