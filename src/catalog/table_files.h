#pragma once
#include "catalog/catalog.h"
#include "sources/file_source.h"
#include "storage/storage.h"

// Where a table's rows lie.
namespace skiff {
/// The files that it has now. Its strings have no limits on their lengths.
/// `absent_columns` is as in FileRead.
TablePtr open_table(const Catalog& catalog, const TableDefinition& table, const SqlSettings& settings,
                    const std::map<std::string, Value>& absent_columns);
/// Throws SparkError for an option that the table already has with another value.
TableDefinition with_read_options(TableDefinition table, const std::map<std::string, std::string>& options);
/// The data files directly in a folder, in the order of their writing. None if there is no such folder.
std::vector<FileStatus> data_files(const std::string& folder, const SqlSettings& settings);
/// The names of the partitions that have a folder below the table's.
Names partitions_on_disk(const Catalog& catalog, const TableDefinition& table, const SqlSettings& settings);
Schema partition_schema(const TableDefinition& table);

/// Whether nothing is there, or an empty folder.
bool is_vacant(const std::string& location, const SqlSettings& settings);
/// Takes a folder away in one step, then deletes it.
void remove_folder(const std::string& location, const SqlSettings& settings);
/// Does nothing if `from` is not there. Throws LOCATION_ALREADY_EXISTS.
void move_folder(const std::string& from, const std::string& to, const SqlSettings& settings);
SparkError location_taken(const std::string& location);
/// A relative location lies below `base`. An empty one stays empty.
std::string absolute_location(const std::string& location, const std::string& base);
/// As Spark shows it: "file:/data/t".
std::string location_uri(const std::string& location);
SourceOptions source_options_of(const Properties& options);
}  // namespace skiff
