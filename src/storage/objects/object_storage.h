#pragma once
#include "storage/objects/bucket.h"

namespace skiff {
/// Every object store and web site, as one set of settings reaches them. Paths are URIs. A folder is a prefix
/// that some key has. Nothing can be moved or locked.
class ObjectStorage final : public Storage {
 public:
  /// Those who give the same settings share it, and nobody else can reach it.
  static const ObjectStorage& with(const KeyValues& settings, const KeyValues& options);

  struct Place {
    std::shared_ptr<Bucket> bucket;
    std::string root;  ///< The bucket's URI, with a closing slash.
    std::string key;
  };
  Place place_of(const std::string& path) const;
  /// Every object whose key continues the folder's, in the order of a walk by name.
  std::vector<FileStatus> files_below(const std::string& folder) const;
  /// The paths are in one bucket.
  void remove(std::span<const std::string> paths) const;

  std::optional<FileStatus> status(const std::string& path) const override;
  std::vector<FileStatus> list(const std::string& folder) const override;
  std::vector<FileStatus> glob(const std::string& pattern) const override;
  std::unique_ptr<InputFile> open(const std::string& path) const override;
  std::unique_ptr<InputFile> open_known(const FileStatus& known) const override;
  /// For a small file: it is sent whole by `close`, which fails if it exists.
  std::unique_ptr<OutputFile> create(const std::string& path) const override;
  bool move_if_absent(const std::string& from, const std::string& to) const override;
  void exchange(const std::string& from, const std::string& to) const override;
  void sync(const std::string& /*path*/) const override {}
  void discard(const std::string& path) const noexcept override;
  FolderLock lock(const std::string& /*folder*/, LockMode /*mode*/) const override { return nullptr; }
  std::string resolve(const std::string& path) const override { return path; }
  std::string uri(const std::string& path) const override { return path; }

 private:
  explicit ObjectStorage(KeyValues settings) : settings_{std::move(settings)} {}
  FileStatus status_of(const std::string& root, const StoredObject& object) const;
  std::vector<FileStatus> list_pages(const std::string& folder, bool one_level) const;

  StoreSettings settings_;
};

/// Throws SparkError for a scheme that Skiff does not know.
std::string normal_uri(std::string_view uri);
}  // namespace skiff
