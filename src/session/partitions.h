#pragma once
#include "session/statement.h"
#include "sql/table_commands.h"

namespace skiff {
/// Those of a table's partitions that a PARTITION clause picks.
class PartitionFilter {
 public:
  /// Throws if the clause names a column that does not partition the table, or a value of the wrong type.
  PartitionFilter(const TableDefinition& table, PartitionSpec spec, const SqlSettings& settings);

  /// With the columns spelled as in the table.
  const PartitionSpec& spec() const { return spec_; }
  bool picks_all() const;
  bool picks_one() const;
  /// Of the one partition that it picks. Throws if a column has no value.
  std::string name() const;
  bool picks(const std::string& partition_name) const;
  std::vector<PartitionDefinition> among(std::vector<PartitionDefinition> partitions) const;

 private:
  PartitionSpec spec_;
  Schema columns_;
  const SqlSettings& settings_;
  Names folders_;  ///< One for each partition column; empty where any value will do.
};

/// Throws PARTITIONS_NOT_FOUND.
PartitionDefinition find_partition(const Statement& statement, const TableDefinition& table,
                                   const PartitionSpec& spec);
/// Takes them out of the catalog, and then deletes their files if `with_files` is set.
void drop_partitions(Catalog& catalog, const TableDefinition& table,
                     const std::vector<PartitionDefinition>& partitions, bool with_files,
                     const SqlSettings& settings);
/// Adds those of `names` that the catalog lacks.
void register_partitions(const Statement& statement, const TableDefinition& table, const Names& names);

void run(Statement& statement, const AddPartitions& add);
void run(Statement& statement, const DropPartitions& drop);
void run(Statement& statement, const RenamePartition& rename);
void run(Statement& statement, const RepairTable& repair);
void run(Statement& statement, const TruncateTable& truncate);
}  // namespace skiff
