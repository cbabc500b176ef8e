#pragma once
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "memory/buffer.h"

namespace skiff {
struct FileStatus {
  std::string path;
  uint64_t size = 0;
  int64_t modified_nanos = 0;
  bool is_folder = false;
  /// No other bytes, in this file or another, have had this number or will; the same bytes may get a new one.
  /// It is 0 where that cannot be promised, and then nothing that was read may be kept for another query.
  uint64_t version = 0;
  std::string tag{};  ///< An object store's name for this version.

  /// Whether it seems to be the same file, unchanged.
  bool operator==(const FileStatus& other) const {
    return path == other.path && size == other.size && modified_nanos == other.modified_nanos &&
           is_folder == other.is_folder;
  }
};

class InputFile {
 public:
  virtual ~InputFile() = default;
  /// As of opening.
  virtual const FileStatus& status() const = 0;
  /// Exactly these bytes; a range beyond the file's end fails. Safe on many threads at once.
  virtual Buffer read(uint64_t offset, size_t bytes) const = 0;
};

class OutputFile {
 public:
  virtual ~OutputFile() = default;
  /// Meant for large pieces.
  virtual void write(std::span<const uint8_t> bytes) = 0;
  /// The memory that `close` would free.
  virtual size_t held_bytes() const { return 0; }
  /// The file is whole only once this has returned.
  virtual void close() = 0;
};

enum class LockMode : uint8_t { kShared, kExclusive };
/// Held until it is destroyed, or its process ends.
using FolderLock = std::shared_ptr<const void>;

/// A place that holds files, by absolute paths. Safe on many threads at once. A failure is a
/// std::system_error that names the path.
class Storage {
 public:
  virtual ~Storage() = default;
  /// Empty if nothing is there.
  virtual std::optional<FileStatus> status(const std::string& path) const = 0;
  /// The files and folders directly in `folder`, by name.
  virtual std::vector<FileStatus> list(const std::string& folder) const = 0;
  /// What matches a pattern with `*`, `?`, `[a-z]` and `{a,b}`, by name.
  virtual std::vector<FileStatus> glob(const std::string& pattern) const = 0;
  virtual std::unique_ptr<InputFile> open(const std::string& path) const = 0;
  /// Where asking for the status takes long, this trusts `known`, and a read fails if the file has changed.
  virtual std::unique_ptr<InputFile> open_known(const FileStatus& known) const { return open(known.path); }
  /// Makes the folders above it too. Fails if the file exists.
  virtual std::unique_ptr<OutputFile> create(const std::string& path) const = 0;
  /// Moves a file or folder in one step, making the folders above `to`. False if `to` exists.
  [[nodiscard]] virtual bool move_if_absent(const std::string& from, const std::string& to) const = 0;
  /// Puts `from` in the place of `to`, which exists, and leaves what was there at `from`.
  virtual void exchange(const std::string& from, const std::string& to) const = 0;
  /// Returns once a file's bytes, or the names in a folder, would outlast a power cut.
  virtual void sync(const std::string& path) const = 0;
  /// Removes a file, or a folder with all that is in it. What cannot be removed stays.
  virtual void discard(const std::string& path) const noexcept = 0;
  /// Waits for other threads and processes that lock it. Null if it is no folder that can be locked.
  virtual FolderLock lock(const std::string& folder, LockMode mode) const = 0;
  /// The path with its symbolic links followed.
  virtual std::string resolve(const std::string& path) const = 0;
  virtual std::string uri(const std::string& path) const = 0;
};

struct Location {
  const Storage* storage;  ///< Lives as long as the process.
  std::string path;        ///< Absolute or a URI, with no `.`, `..` or closing slash.
};

using KeyValues = std::map<std::string, std::string, std::less<>>;

/// Where a user's path or URI points. Hadoop's `fs.` keys in a session's settings, and above them in a read's
/// or write's options, say how to reach an object store. Throws SparkError for an empty path or an unknown
/// scheme.
Location locate(std::string_view path_or_uri, const KeyValues& settings = {}, const KeyValues& options = {});

/// Whether a path is reached over a network, where each request takes milliseconds.
inline bool is_remote(std::string_view path) {
  const size_t colon = path.find(":/");
  return colon < path.find('/') && !path.starts_with("file:");
}
inline bool is_web_address(std::string_view path) {
  return path.starts_with("https://") || path.starts_with("http://");
}

/// What follows the last slash.
inline std::string_view file_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }
/// What precedes the last slash; empty at the root.
inline std::string_view parent_folder(std::string_view path) { return path.substr(0, path.rfind('/')); }
}  // namespace skiff
