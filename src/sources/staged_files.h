#pragma once
#include "storage/storage.h"

namespace skiff {
/// Files that nobody sees until a last step makes them a folder's contents. Destroying it removes whatever
/// has not been published. Failures are std::system_error or SparkError.
class StagedFiles {
 public:
  virtual ~StagedFiles() = default;
  /// `name` is relative to the folder. Safe on many threads at once.
  virtual std::unique_ptr<OutputFile> create(const std::string& name) = 0;
  /// Publishes the files as a new folder. False, with nothing done, if something is at the target.
  [[nodiscard]] virtual bool publish_if_absent() = 0;
  /// Adds the files to the folder.
  virtual void publish_beside_old() = 0;
  virtual void publish_replacing_all() = 0;
  /// Replaces each folder that has a staged file, drops those of `superseded` that have none, and keeps the
  /// others.
  virtual void publish_replacing_subfolders(const std::vector<std::string>& superseded) = 0;
};
}  // namespace skiff
