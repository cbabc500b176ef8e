#include "sources/file_listing.h"

#include <fnmatch.h>

#include <algorithm>
#include <system_error>

#include "errors/spark_error.h"
#include "storage/local_storage.h"
#include "types/datetime_text.h"

namespace skiff {
namespace {
void add_files_below(const Storage& storage, const std::string& folder, bool is_nested,
                     std::vector<ListedFile>& files) {
  for (FileStatus& entry : storage.list(folder)) {
    if (is_hidden_name(file_name(entry.path))) continue;
    if (entry.is_folder) {
      add_files_below(storage, entry.path, true, files);
    } else {
      files.push_back({.status = std::move(entry), .is_nested = is_nested});
    }
  }
}

std::vector<FileStatus> find_roots(const Location& location, std::string_view as_written) {
  std::vector<FileStatus> roots;
  if (as_written.find_first_of("*?[]{}\\") != std::string_view::npos) {
    roots = location.storage->glob(location.path);
  } else if (std::optional<FileStatus> status = location.storage->status(location.path)) {
    roots.push_back(std::move(*status));
  }
  if (!roots.empty()) return roots;
  const std::string uri = location.storage->uri(location.path);
  throw SparkError(ErrorKind::kAnalysis, "PATH_NOT_FOUND", str_cat("There is nothing at ", uri, '.'),
                   {{"path", uri}});
}

/// Spells `{a,b}` as fnmatch does.
std::string to_extended_pattern(std::string_view pattern) {
  std::string extended;
  int depth = 0;
  for (const char letter : pattern) {
    if (letter == '{') {
      ++depth;
      extended += "@(";
    } else if (depth > 0 && (letter == '}' || letter == ',')) {
      depth -= static_cast<int>(letter == '}');
      extended += letter == '}' ? ')' : '|';
    } else {
      if (letter == '(' || letter == ')' || letter == '|') extended += '\\';
      extended += letter;
    }
  }
  return extended;
}

void apply_file_filters(const Options& options, std::vector<ListedFile>& files) {
  if (const std::optional<std::string> glob = options.text({.option = "pathGlobFilter"})) {
    const std::string pattern = to_extended_pattern(*glob);
    std::erase_if(files, [&](const ListedFile& file) {
      return ::fnmatch(pattern.c_str(), std::string(file_name(file.status.path)).c_str(), FNM_EXTMATCH) != 0;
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
      const Location location = locate(path);
      listing.storage = location.storage;
      for (FileStatus& root : find_roots(location, path)) {
        // A pattern such as `out/*` also matches the folder in which Spark stages a write.
        if (root.is_folder &&
            (root.path == location.path || !file_name(root.path).starts_with("_temporary"))) {
          add_files_below(*location.storage, root.path, false, listing.files);
        } else if (!is_hidden_name(file_name(root.path))) {
          listing.files.push_back({.status = root});
        }
        listing.roots.push_back(std::move(root));
      }
    }
  } catch (const std::system_error& error) {
    throw SparkError(ErrorKind::kSpark, "FAILED_READ_FILE.NO_HINT",
                     str_cat("Could not list the files: ", error.what()));
  }
  apply_file_filters(options, listing.files);
  return listing;
}
}  // namespace skiff
