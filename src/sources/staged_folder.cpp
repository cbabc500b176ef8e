#include "sources/staged_folder.h"

#include <set>
#include <system_error>

#include "storage/parallel_calls.h"

namespace skiff {
StagedFolder::StagedFolder(const Location& target, const std::string& unique)
    : storage_(target.storage),
      target_(storage_->resolve(target.path)),
      beside_(str_cat(parent_folder(target_), "/._temporary-", unique)) {
  // Inside an existing folder, staging needs no other permission and is on the same file system.
  const std::optional<FileStatus> existing = storage_->status(target_);
  staging_ = existing && existing->is_folder ? str_cat(target_, "/._temporary-", unique) : beside_;
}

StagedFolder::~StagedFolder() { storage_->discard(staging_); }

std::unique_ptr<OutputFile> StagedFolder::create(const std::string& name) {
  std::unique_ptr<OutputFile> file = storage_->create(str_cat(staging_, '/', name));
  const std::scoped_lock lock(names_mutex_);
  names_.push_back(name);
  return file;
}

bool StagedFolder::publish_if_absent() {
  return staging_ == beside_ && storage_->move_if_absent(staging_, target_);
}

std::vector<FolderLock> StagedFolder::lock_target() const {
  // Else a power cut could keep the moves, and so drop the old files, but lose the bytes of the new ones.
  call_in_parallel(names_.size(), [&](size_t i) { storage_->sync(str_cat(staging_, '/', names_[i])); });
  std::vector<FolderLock> locks = lock_whole_folder(*storage_, target_, LockMode::kExclusive);
  // Another write's overwrite takes along what was staged inside the folder.
  for (const std::string& name : names_) {
    if (storage_->status(str_cat(staging_, '/', name))) continue;
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory),
                            "the staged file " + name);
  }
  return locks;
}

void StagedFolder::publish_steps(const std::vector<PublicationStep>& steps) {
  const std::string name(file_name(beside_));
  const std::string inside = str_cat(target_, '/', name);
  if (staging_ != inside && storage_->move_if_absent(staging_, inside)) staging_ = inside;
  try {
    publish(*storage_, target_, name, steps);
  } catch (const std::system_error&) {
    // Should putting the old files back have failed too, they must outlive this object.
    staging_.clear();
    if (!has_unfinished_publication(*storage_, target_)) staging_ = inside;
    throw;
  }
}

void StagedFolder::publish_beside_old() {
  const std::vector<FolderLock> locks = lock_target();
  std::vector<PublicationStep> steps;
  steps.reserve(names_.size());
  for (const std::string& name : names_) steps.push_back({PublicationStep::Kind::kAdd, name});
  publish_steps(steps);
}

void StagedFolder::publish_replacing_all() {
  const std::vector<FolderLock> locks = lock_target();
  try {
    if (staging_ != beside_ && storage_->move_if_absent(staging_, beside_)) staging_ = beside_;
    storage_->exchange(staging_, target_);
    return;
  } catch (const std::system_error&) {
    // A mount point, or a folder whose parent is read-only, cannot be swapped: only its contents can.
    if (!storage_->status(staging_)) throw;
  }
  std::vector<PublicationStep> steps;
  for (const FileStatus& old : storage_->list(target_)) {
    if (old.path != staging_)
      steps.push_back({PublicationStep::Kind::kDrop, std::string(file_name(old.path))});
  }
  for (const FileStatus& entry : storage_->list(staging_))
    steps.push_back({PublicationStep::Kind::kAdd, std::string(file_name(entry.path))});
  publish_steps(steps);
}

void StagedFolder::publish_replacing_subfolders(const std::vector<std::string>& superseded) {
  const std::vector<FolderLock> locks = lock_target();
  std::set<std::string> folders;
  std::vector<PublicationStep> steps;
  for (const std::string& name : names_) {
    if (name.contains('/') && folders.emplace(parent_folder(name)).second)
      steps.push_back({PublicationStep::Kind::kReplace, std::string(parent_folder(name)), name});
  }
  for (const std::string& folder : superseded) {
    if (!folders.contains(folder)) steps.push_back({PublicationStep::Kind::kDrop, folder});
  }
  publish_steps(steps);
}

SparkError path_already_exists(const Location& location) {
  const std::string uri = location.storage->uri(location.path);
  return {ErrorKind::kAnalysis,
          "PATH_ALREADY_EXISTS",
          str_cat(uri, " exists already. To replace it, write with the mode \"overwrite\"."),
          {{"outputPath", uri}}};
}
}  // namespace skiff
