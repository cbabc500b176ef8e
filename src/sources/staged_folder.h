#pragma once
#include <mutex>

#include "errors/spark_error.h"
#include "sources/publication.h"

namespace skiff {
/// Files written under a hidden name, which become a folder's contents in a last step. Destroying it
/// removes whatever has not been published. Failures are std::system_error or SparkError.
class StagedFolder {
 public:
  /// `unique` is part of no other name.
  StagedFolder(const Location& target, const std::string& unique);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder();

  /// `name` is relative to the folder. Safe on many threads at once.
  std::unique_ptr<OutputFile> create(const std::string& name);
  /// Publishes the files as a new folder. False, with nothing done, if something is at the target.
  [[nodiscard]] bool publish_if_absent();
  /// Adds the files to the folder.
  void publish_beside_old();
  void publish_replacing_all();
  /// Replaces each folder that has a staged file, drops those of `superseded` that have none, and keeps the
  /// others.
  void publish_replacing_subfolders(const std::vector<std::string>& superseded);

 private:
  /// Syncs the staged files, locks the target, and checks that they are still there.
  std::vector<FolderLock> lock_target() const;
  void publish_steps(const std::vector<PublicationStep>& steps);

  const Storage* storage_;
  std::string target_;
  std::string beside_;  ///< A hidden name next to the target.
  std::string staging_;
  std::mutex names_mutex_;
  std::vector<std::string> names_;
};

SparkError path_already_exists(const Location& location);
}  // namespace skiff
