#include "sources/file_listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <ranges>
#include <system_error>

#include "errors/spark_error.h"
#include "sources/publication.h"
#include "sources/staged_objects.h"
#include "storage/local_storage.h"
#include "storage/parallel_calls.h"
#include "storage/patterns.h"
#include "types/datetime_text.h"

namespace skiff {
namespace {
/// Lists a level of folders at a time. The files come in the order of a walk by name.
void add_files_below(const Storage& storage, const FileStatus& root, std::vector<ListedFile>& files) {
  const std::vector<FolderLock> locks = lock_whole_folder(storage, root.path, LockMode::kShared);
  std::vector<ListedFile> entries{{.status = root}};
  for (bool is_nested = false;; is_nested = true) {
    std::vector<size_t> folders;
    for (size_t i = 0; i < entries.size(); ++i) {
      if (entries[i].status.is_folder) folders.push_back(i);
    }
    if (folders.empty()) break;
    std::vector<std::vector<FileStatus>> contents(entries.size());
    call_in_parallel(folders.size(), [&](size_t i) {
      const std::string& folder = entries[folders[i]].status.path;
      const FolderLock lock = is_nested ? lock_one_folder(storage, folder, LockMode::kShared) : nullptr;
      contents[folders[i]] = storage.list(folder);
    });
    std::vector<ListedFile> deeper;
    for (size_t i = 0; i < entries.size(); ++i) {
      if (!entries[i].status.is_folder) deeper.push_back(std::move(entries[i]));
      for (FileStatus& entry : contents[i]) {
        if (!is_hidden_name(file_name(entry.path))) deeper.push_back({std::move(entry), is_nested});
      }
    }
    entries = std::move(deeper);
  }
  files.append_range(std::move(entries));
}

void add_objects_below(const ObjectStorage& storage, const FileStatus& root, std::vector<ListedFile>& files) {
  for (FileStatus& file : published_objects(storage, root.path)) {
    const std::string_view below = std::string_view(file.path).substr(root.path.size() + 1);
    const bool is_nested = below.contains('/');
    const auto is_hidden = [](const auto& name) { return is_hidden_name(std::string_view(name)); };
    if (std::ranges::none_of(below | std::views::split('/'), is_hidden))
      files.push_back({std::move(file), is_nested});
  }
}

std::vector<FileStatus> find_roots(const Location& location, std::string_view as_written) {
  std::vector<FileStatus> roots;
  if (!is_web_address(as_written) && as_written.find_first_of("*?[]{}\\") != std::string_view::npos) {
    const std::string fixed(parent_folder(location.path.substr(0, location.path.find_first_of("*?[{\\"))));
    const std::vector<FolderLock> locks = lock_whole_folder(*location.storage, fixed, LockMode::kShared);
    roots = location.storage->glob(location.path);
  } else if (std::optional<FileStatus> status = location.storage->status(location.path)) {
    roots.push_back(std::move(*status));
  }
  if (!roots.empty()) return roots;
  const std::string uri = location.storage->uri(location.path);
  throw SparkError(ErrorKind::kAnalysis, "PATH_NOT_FOUND", str_cat("There is nothing at ", uri, '.'),
                   {{"path", uri}});
}

void apply_file_filters(const Options& options, std::vector<ListedFile>& files) {
  if (const std::optional<std::string> glob = options.text({.option = "pathGlobFilter"})) {
    const std::vector<std::string> patterns = expand_braces(*glob);
    std::erase_if(files, [&](const ListedFile& file) {
      const std::string name(file_name(file.status.path));
      return std::ranges::none_of(patterns, [&](const std::string& pattern) {
        return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
      });
    });
  }
  for (const auto& [option, sign] : {std::pair{"modifiedAfter", 1}, std::pair{"modifiedBefore", -1}}) {
    const std::optional<std::string> text = options.text({.option = option});
    if (!text) continue;
    const TimeZone& zone =
        TimeZone::named(options.text({.option = "timeZone"}).value_or(options.settings().time_zone));
    const std::optional<int64_t> limit = parse_timestamp(*text, zone);
    if (!limit) {
      throw SparkError(ErrorKind::kAnalysis, "INVALID_TIMESTAMP_FORMAT",
                       str_cat(option, " is not a timestamp: ", *text));
    }
    std::erase_if(files, [&](const ListedFile& file) {
      return ((file.status.modified_nanos / 1000) - Int128{*limit}) * sign <= 0;
    });
  }
}
}  // namespace

bool is_hidden_name(std::string_view name) {
  return (name.starts_with('_') && !name.contains('=')) || name.starts_with('.') ||
         name.ends_with("._COPYING_");
}

FileListing list_files(const std::vector<std::string>& paths, const Options& options) {
  FileListing listing{.storage = &local_storage()};
  try {
    for (const std::string& path : paths) {
      if (is_remote(path) != is_remote(paths[0])) throw unsupported("local and remote files in one read");
      const Location location = locate(path, options.settings().overrides, options.given());
      const auto* objects = dynamic_cast<const ObjectStorage*>(location.storage);
      listing.storage = location.storage;
      for (FileStatus& root : find_roots(location, path)) {
        // A pattern such as `out/*` also matches the folder in which Spark stages a write.
        if (root.is_folder &&
            (root.path == location.path || !file_name(root.path).starts_with("_temporary"))) {
          objects ? add_objects_below(*objects, root, listing.files)
                  : add_files_below(*location.storage, root, listing.files);
        } else if (!is_hidden_name(file_name(root.path))) {
          listing.files.push_back({.status = root});
        }
        listing.roots.push_back(std::move(root));
      }
    }
  } catch (const std::system_error& error) {
    throw SparkError(ErrorKind::kSpark, "FAILED_READ_FILE.NO_HINT",
                     str_cat("Could not list ", str_join(paths | std::views::take(3), ", ", std::identity()),
                             ": ", error.what()));
  }
  apply_file_filters(options, listing.files);
  return listing;
}
}  // namespace skiff
