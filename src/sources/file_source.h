#pragma once
#include "formats/options.h"
#include "plan/node.h"
#include "plan/save_mode.h"
#include "plan/table.h"
#include "types/sql_settings.h"

namespace skiff {
struct PartitionedFiles;

struct FileRead {
  std::string format;
  std::vector<std::string> paths;
  std::optional<Schema> schema{};
  SourceOptions options{};
  /// The files, where a catalog knows them. Then `paths` only describe them, and `schema` is required.
  std::shared_ptr<const PartitionedFiles> layout{};
  std::map<std::string, Value> absent_columns{};  ///< What they are in a file that lacks them.
  std::function<TablePtr()> reopen{};             ///< For `current_files`.
  std::vector<std::string> predicates{};          ///< For the format jdbc: each is a partition.
};

/// Lists the files and infers the schema unless one is given.
TablePtr open_files(const FileRead& read, const SqlSettings& settings);
/// Before a query: asks at once whether its remote files have changed, which a scan doesn't.
void check_remote_files(const PlanPtr& plan, const SqlSettings& settings);
bool has_remote_files(const Table& table);
/// A catalog's table with the files that it has now; any other table as it is.
TablePtr current_files(const TablePtr& table);
/// A table of files with the `file_fact_columns` after its own; null for any other table.
TablePtr with_file_facts(const TablePtr& table);
/// Requires: the table is from `open_files`.
std::vector<std::string> partition_columns_of(const Table& table);

struct FileWrite {
  std::string format;
  std::string path;
  Schema schema;
  SaveMode mode = SaveMode::kErrorIfExists;
  std::vector<std::string> partition_by{};
  SourceOptions options{};
  /// Partitions' folders that a dynamic overwrite drops, even if it writes nothing to them.
  std::vector<std::string> superseded{};
  /// Whether the last column is no column of the files, but the number of the row's bucket.
  bool is_bucketed = false;
  /// Gets the partitions' folders, in order, once all is written. If it throws, nothing is published.
  std::function<void(const std::vector<std::string>&)> before_publishing{};
};

/// Throws what a writer would for these columns and options.
void check_writable(const FileWrite& write, const SqlSettings& settings);
/// Null if the mode says to write nothing.
std::unique_ptr<Writer> open_file_writer(const FileWrite& write, const SqlSettings& settings);
}  // namespace skiff
