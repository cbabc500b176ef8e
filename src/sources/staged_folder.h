#pragma once
#include <mutex>

#include "errors/spark_error.h"
#include "sources/publication.h"
#include "sources/staged_files.h"

namespace skiff {
/// Files that are written in a hidden folder, and published by moving them.
class StagedFolder final : public StagedFiles {
 public:
  /// `unique` is part of no other name.
  StagedFolder(const Location& target, const std::string& unique);
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;
  ~StagedFolder() override;

  std::unique_ptr<OutputFile> create(const std::string& name) override;
  bool publish_if_absent() override;
  void publish_beside_old() override;
  void publish_replacing_all() override;
  void publish_replacing_subfolders(const std::vector<std::string>& superseded) override;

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
