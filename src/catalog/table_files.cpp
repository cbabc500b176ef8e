#include "catalog/table_files.h"

#include <algorithm>
#include <random>

#include "sources/partition_folders.h"
#include "sources/publication.h"
#include "sql/char_types.h"
#include "storage/parallel_calls.h"

namespace skiff {
namespace {
/// A file's name is "part-<partition>-<write>...", and a later write has a greater id.
std::pair<std::string_view, std::string_view> writing_order(const FileStatus& file) {
  constexpr size_t kWriteIdBytes = 36;
  const std::string_view name = file_name(file.path);
  const size_t id = name.starts_with("part-") ? name.find('-', 5) : std::string_view::npos;
  return {id == std::string_view::npos ? "" : name.substr(id + 1, kWriteIdBytes), name};
}

PartitionedFiles layout_of(const Catalog& catalog, const TableDefinition& table,
                           const SqlSettings& settings) {
  PartitionedFiles layout{partition_schema(table)};
  for (Field& column : layout.columns) column = queried_field(column);
  const Location root = locate(catalog.location(table), settings.overrides);
  const std::vector<FolderLock> locks = lock_whole_folder(*root.storage, root.path, LockMode::kShared);
  Names folders;
  if (layout.columns.empty()) {
    folders.push_back(catalog.location(table));
    layout.partitions.emplace_back();
  } else {
    for (const PartitionDefinition& partition : catalog.partitions(table)) {
      folders.push_back(catalog.location(table, partition));
      layout.partitions.push_back(partition_folder_values(partition.name, layout.columns, settings));
    }
  }
  std::vector<std::vector<FileStatus>> files(folders.size());
  const auto list_folder = [&](size_t i) {
    const std::string& folder = folders[i];
    if (is_remote(folder) != is_remote(root.path))
      throw unsupported("local and remote partitions in one table");
    const Location place = locate(folder, settings.overrides);
    const FolderLock lock =
        place.path == root.path ? nullptr : lock_one_folder(*place.storage, place.path, LockMode::kShared);
    files[i] = data_files(folder, settings);
  };
  call_in_parallel(folders.size(), list_folder, is_remote(root.path));
  for (size_t i = 0; i < files.size(); ++i) {
    for (FileStatus& file : files[i]) layout.files.push_back({std::move(file), i});
  }
  return layout;
}
}  // namespace

TablePtr open_table(const Catalog& catalog, const TableDefinition& table, const SqlSettings& settings,
                    const std::map<std::string, Value>& absent_columns) {
  const std::string location = catalog.location(table);
  FileRead read{table.provider, {location}, Schema{}, source_options_of(table.options)};
  for (const Field& column : table.schema) read.schema->push_back(queried_field(column));
  read.absent_columns = absent_columns;
  const bool is_pattern = location.find_first_of("*?[{") != std::string::npos;
  const bool read_as_path = table.kind == TableKind::kExternal && table.partition_columns.empty() &&
                            (is_pattern || !is_vacant(location, settings));
  if (!read_as_path)
    read.layout = std::make_shared<const PartitionedFiles>(layout_of(catalog, table, settings));
  // The plan may outlive the session, but not the metastore.
  read.reopen = [&store = catalog.store(), table, settings, absent_columns] {
    ViewStore none;
    const auto current = store.find<TableDefinition>(table.database, table.name);
    return open_table(Catalog(store, none), current && current->schema == table.schema ? *current : table,
                      settings, absent_columns);
  };
  return open_files(read, settings);
}

TableDefinition with_read_options(TableDefinition table, const std::map<std::string, std::string>& options) {
  const SourceOptions stored = source_options_of(table.options);
  for (const auto& [key, value] : options) {
    const auto found = stored.find(ascii_lower(key));
    if (found != stored.end() && found->second != value) {
      throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1151",
                       str_cat("The table `", table.name, "` has another value for the option ", key, '.'));
    }
    table.options[key] = value;
  }
  return table;
}

std::vector<FileStatus> data_files(const std::string& folder, const SqlSettings& settings) {
  const Location place = locate(folder, settings.overrides);
  const std::optional<FileStatus> status = place.storage->status(place.path);
  if (!status) return {};
  if (!status->is_folder) return {*status};
  std::vector<FileStatus> files = place.storage->list(place.path);
  std::erase_if(
      files, [](const FileStatus& file) { return file.is_folder || is_hidden_name(file_name(file.path)); });
  std::ranges::sort(files, {}, writing_order);
  return files;
}

Names partitions_on_disk(const Catalog& catalog, const TableDefinition& table, const SqlSettings& settings) {
  const Location root = locate(catalog.location(table), settings.overrides);
  Names folders;
  if (root.storage->status(root.path)) folders.push_back(root.path);
  for (const std::string& column : table.partition_columns) {
    const std::string folder = partition_folder_name(column, Value::of_string("x"), settings);
    const std::string prefix = ascii_lower(folder.substr(0, folder.size() - 1));
    for (const std::string& above : std::exchange(folders, {})) {
      for (const FileStatus& entry : root.storage->list(above)) {
        if (entry.is_folder && ascii_lower(file_name(entry.path)).starts_with(prefix))
          folders.push_back(entry.path);
      }
    }
  }
  for (std::string& folder : folders) folder.erase(0, root.path.size() + 1);
  return folders;
}

Schema partition_schema(const TableDefinition& table) {
  return {table.schema.end() - std::ssize(table.partition_columns), table.schema.end()};
}

bool is_vacant(const std::string& location, const SqlSettings& settings) {
  const Location place = locate(location, settings.overrides);
  const std::optional<FileStatus> status = place.storage->status(place.path);
  return !status || (status->is_folder && place.storage->list(place.path).empty());
}

void remove_folder(const std::string& location, const SqlSettings& settings) {
  const Location place = locate(location, settings.overrides);
  if (!place.storage->status(place.path)) return;
  if (is_remote(location)) return place.storage->discard(place.path);
  const std::string hidden = str_cat(parent_folder(place.path), "/._dropped-", std::random_device()());
  place.storage->discard(place.storage->move_if_absent(place.path, hidden) ? hidden : place.path);
}

void move_folder(const std::string& from, const std::string& to, const SqlSettings& settings) {
  if (!is_vacant(to, settings)) throw location_taken(to);
  const Location source = locate(from, settings.overrides);
  if (!source.storage->status(source.path)) return;
  remove_folder(to, settings);
  if (!source.storage->move_if_absent(source.path, locate(to).path)) throw location_taken(to);
}

SparkError location_taken(const std::string& location) {
  return {
      ErrorKind::kRuntime, "LOCATION_ALREADY_EXISTS",
      str_cat("There are files at ", location_uri(location), " already. Remove them, or pick another name.")};
}

std::string absolute_location(const std::string& location, const std::string& base) {
  if (location.empty() || is_remote(location)) return location;
  const bool relative = !location.starts_with('/') && !location.starts_with("file:");
  return locate(relative ? str_cat(base, '/', location) : location).path;
}

std::string location_uri(const std::string& location) {
  return is_remote(location) ? location : "file:" + location;
}

SourceOptions source_options_of(const Properties& options) {
  SourceOptions lowered;
  for (const auto& [key, value] : options) lowered[ascii_lower(key)] = value;
  return lowered;
}
}  // namespace skiff
