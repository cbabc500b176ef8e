#include "session/partitions.h"

#include <algorithm>

#include "analyzer/insertion.h"
#include "catalog/table_files.h"
#include "formats/file_format.h"
#include "sources/partition_folders.h"
#include "sql/char_types.h"

namespace skiff {
namespace {
SparkError partition_not_found(std::string_view what) {
  return analysis_error("PARTITIONS_NOT_FOUND", str_cat("The table has no partition ", what, '.'));
}

SparkError partition_exists(std::string_view name) {
  return analysis_error("PARTITIONS_ALREADY_EXIST",
                        str_cat("The table already has the partition ", name, '.'));
}

void require_values(const PartitionSpec& spec) {
  for (const PartitionValue& part : spec) {
    if (!part.is_given) {
      throw SparkError(ErrorKind::kParse, "INVALID_SQL_SYNTAX.EMPTY_PARTITION_VALUE",
                       str_cat("The partition column `", part.column, "` needs a value."));
    }
    if (part.text == "")
      throw analysis_error("_LEGACY_ERROR_TEMP_1076", str_cat("The value of `", part.column, "` is empty."));
  }
}
}  // namespace

PartitionFilter::PartitionFilter(const TableDefinition& table, PartitionSpec spec,
                                 const SqlSettings& settings)
    : spec_(std::move(spec)),
      columns_(partition_schema(table)),
      settings_(settings),
      folders_(columns_.size()) {
  if (columns_.empty() && !spec_.empty())
    throw analysis_error("_LEGACY_ERROR_TEMP_1251",
                         str_cat("The table `", table.name, "` is not partitioned."));
  for (PartitionValue& part : spec_) {
    const auto column = std::ranges::find_if(columns_, [&](const Field& field) {
      return same_name(field.name, part.column, settings.case_sensitive);
    });
    if (column == columns_.end()) throw partition_not_found(str_cat("column `", part.column, '`'));
    part.column = column->name;
    if (part.is_given)
      folders_[column - columns_.begin()] =
          partition_folder_name(column->name, partition_constant(part.text, *column, settings), settings);
  }
  for (Field& column : columns_) column = queried_field(column);
}

bool PartitionFilter::picks_all() const { return std::ranges::all_of(folders_, &std::string::empty); }

bool PartitionFilter::picks_one() const {
  return !folders_.empty() && std::ranges::none_of(folders_, &std::string::empty);
}

std::string PartitionFilter::name() const {
  if (!picks_one())
    throw analysis_error("_LEGACY_ERROR_TEMP_1232", "PARTITION must give each partition column a value.");
  return str_join(folders_, "/", std::identity());
}

bool PartitionFilter::picks(const std::string& partition_name) const {
  if (picks_all()) return true;
  const std::vector<Value> values = partition_folder_values(partition_name, columns_, settings_);
  for (size_t i = 0; i < folders_.size(); ++i) {
    if (!folders_[i].empty() && folders_[i] != partition_folder_name(columns_[i].name, values[i], settings_))
      return false;
  }
  return true;
}

std::vector<PartitionDefinition> PartitionFilter::among(std::vector<PartitionDefinition> partitions) const {
  std::erase_if(partitions, [&](const PartitionDefinition& partition) { return !picks(partition.name); });
  return partitions;
}

PartitionDefinition find_partition(const Statement& statement, const TableDefinition& table,
                                   const PartitionSpec& spec) {
  const PartitionFilter filter(table, spec, statement.settings());
  const std::string name = filter.name();
  const auto found = filter.among(statement.catalog().partitions(table));
  if (found.empty()) throw partition_not_found(name);
  return found[0];
}

void drop_partitions(Catalog& catalog, const TableDefinition& table,
                     const std::vector<PartitionDefinition>& partitions, bool with_files,
                     const SqlSettings& settings) {
  if (partitions.empty()) return;
  catalog.store().transact([&] {
    for (const auto& partition : partitions)
      catalog.store().erase<PartitionDefinition>(partition_owner(table), partition.name);
  });
  for (const PartitionDefinition& partition : partitions) {
    if (with_files) remove_folder(catalog.location(table, partition), settings);
  }
}

void register_partitions(const Statement& statement, const TableDefinition& table, const Names& names) {
  if (names.empty()) return;
  Metastore& store = statement.catalog().store();
  store.transact([&] {
    for (const std::string& name : names) {
      if (store.find<PartitionDefinition>(partition_owner(table), name)) continue;
      store.put(partition_owner(table), PartitionDefinition{name, "", statement.settings().now_micros});
    }
  });
}

void run(Statement& statement, const AddPartitions& add) {
  Catalog& catalog = statement.catalog();
  const TableDefinition table = catalog.table_of_files(add.name, statement.settings());
  catalog.store().transact([&] {
    for (const auto& [spec, location] : add.located) {
      require_values(spec);
      const std::string name = PartitionFilter(table, spec, statement.settings()).name();
      if (catalog.store().find<PartitionDefinition>(partition_owner(table), name)) {
        if (add.if_absent) continue;
        throw partition_exists(name);
      }
      catalog.store().put(partition_owner(table),
                          PartitionDefinition{name, absolute_location(location, catalog.location(table)),
                                              statement.settings().now_micros});
    }
  });
}

void run(Statement& statement, const DropPartitions& drop) {
  Catalog& catalog = statement.catalog();
  const TableDefinition table = catalog.table_of_files(drop.name, statement.settings());
  const std::vector<PartitionDefinition> all = catalog.partitions(table);
  std::vector<PartitionDefinition> picked;
  for (const PartitionSpec& spec : drop.partitions) {
    require_values(spec);
    const PartitionFilter filter(table, spec, statement.settings());
    // As in Spark without Hive, only a whole partition can be named.
    const auto found = filter.picks_one() ? filter.among(all) : std::vector<PartitionDefinition>{};
    if (found.empty() && !drop.if_exists) throw partition_not_found("with these values");
    picked.append_range(found);
  }
  drop_partitions(catalog, table, picked, table.kind == TableKind::kManaged, statement.settings());
}

void run(Statement& statement, const RenamePartition& rename) {
  Catalog& catalog = statement.catalog();
  const TableDefinition table = catalog.table_of_files(rename.name, statement.settings());
  catalog.store().transact([&] {
    const std::string name = PartitionFilter(table, rename.to, statement.settings()).name();
    const PartitionDefinition old = find_partition(statement, table, rename.from);
    if (catalog.store().find<PartitionDefinition>(partition_owner(table), name)) throw partition_exists(name);
    const bool moves = table.kind == TableKind::kManaged;
    const PartitionDefinition renamed{name, moves ? "" : catalog.location(table, old), old.created_micros,
                                      old.statistics};
    catalog.store().erase<PartitionDefinition>(partition_owner(table), old.name);
    catalog.store().put(partition_owner(table), renamed);
    if (moves)
      move_folder(catalog.location(table, old), catalog.location(table, renamed), statement.settings());
  });
}

void run(Statement& statement, const RepairTable& repair) {
  Catalog& catalog = statement.catalog();
  const TableDefinition table = catalog.table_of_files(repair.name, statement.settings());
  if (table.partition_columns.empty())
    throw analysis_error("NOT_A_PARTITIONED_TABLE",
                         str_cat("The table `", table.name, "` is not partitioned."));
  if (repair.drop) {
    auto gone = catalog.partitions(table);
    std::erase_if(gone, [&](const auto& partition) {
      return !is_vacant(catalog.location(table, partition), statement.settings());
    });
    drop_partitions(catalog, table, gone, false, statement.settings());
  }
  if (repair.add)
    register_partitions(statement, table, partitions_on_disk(catalog, table, statement.settings()));
}

void run(Statement& statement, const TruncateTable& truncate) {
  Catalog& catalog = statement.catalog();
  const TableDefinition table = catalog.table_of_files(truncate.name, statement.settings());
  if (table.kind == TableKind::kExternal)
    throw analysis_error("CANNOT_TRUNCATE_EXTERNAL_TABLE",
                         str_cat("The table `", table.name, "` is external."));
  if (table.partition_columns.empty() && !truncate.partition.empty())
    throw analysis_error("_LEGACY_ERROR_TEMP_1267",
                         str_cat("The table `", table.name, "` is not partitioned."));
  const PartitionFilter filter(table, truncate.partition, statement.settings());
  const auto picked = filter.among(catalog.partitions(table));
  if (picked.empty() && !filter.picks_all()) throw partition_not_found("with these values");
  if (filter.picks_all()) remove_folder(catalog.location(table), statement.settings());
  for (const PartitionDefinition& partition : picked)
    remove_folder(catalog.location(table, partition), statement.settings());
  if (!table.statistics.empty())
    catalog.update(table, [](TableDefinition& changed) { changed.statistics.clear(); });
}
}  // namespace skiff
