#include "sources/staged_folder.h"

#include <set>
#include <system_error>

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
  names_.push_back(name);
  return storage_->create(str_cat(staging_, '/', name));
}

bool StagedFolder::publish_if_absent() {
  // Another write's overwrite takes along what was staged inside the folder.
  for (const std::string& name : names_) {
    if (storage_->status(str_cat(staging_, '/', name))) continue;
    throw std::system_error(std::make_error_code(std::errc::no_such_file_or_directory),
                            "the staged file " + name);
  }
  return staging_ == beside_ && storage_->move_if_absent(staging_, target_);
}

void StagedFolder::publish_beside_old() {
  std::vector<std::string> added;
  try {
    for (const std::string& name : names_) {
      // Only the marker of success can be there already.
      const std::string path = str_cat(target_, '/', name);
      if (storage_->move_if_absent(str_cat(staging_, '/', name), path)) added.push_back(path);
    }
  } catch (const std::system_error&) {
    for (const std::string& path : added) storage_->discard(path);
    throw;
  }
}

void StagedFolder::publish_replacing_all() {
  try {
    if (staging_ != beside_ && storage_->move_if_absent(staging_, beside_)) staging_ = beside_;
    storage_->exchange(staging_, target_);
    return;
  } catch (const std::system_error&) {
    // A mount point, or a folder whose parent is read-only, cannot be swapped: only its contents can.
    if (!storage_->status(staging_)) throw;
  }
  const std::vector<FileStatus> old = storage_->list(target_);
  publish_beside_old();
  std::set<std::string, std::less<>> kept{staging_};
  for (const std::string& name : names_) {
    const std::string path = str_cat(target_, '/', name);
    for (std::string_view part = path; part.size() > target_.size(); part = parent_folder(part))
      kept.emplace(part);
  }
  for (std::vector<FileStatus> rest = old; !rest.empty();) {
    const FileStatus entry = rest.back();
    rest.pop_back();
    if (!kept.contains(entry.path)) {
      storage_->discard(entry.path);
    } else if (entry.is_folder && entry.path != staging_) {
      rest.append_range(storage_->list(entry.path));
    }
  }
}

void StagedFolder::publish_replacing_subfolders() {
  std::set<std::string> folders;
  for (const std::string& name : names_) {
    if (name.contains('/')) folders.emplace(parent_folder(name));
  }
  std::vector<std::pair<std::string, bool>> done;  // Each folder, and whether it replaced one.
  const auto staged = [&](const std::string& folder) { return str_cat(staging_, '/', folder); };
  const auto published = [&](const std::string& folder) { return str_cat(target_, '/', folder); };
  try {
    for (const std::string& folder : folders) {
      const bool replaces = !storage_->move_if_absent(staged(folder), published(folder));
      if (replaces) storage_->exchange(staged(folder), published(folder));
      done.emplace_back(folder, replaces);
    }
  } catch (const std::system_error&) {
    // Should putting the old folders back fail too, they must outlive this object.
    const std::string staging = std::exchange(staging_, "");
    for (const auto& [folder, replaced] : done) {
      if (replaced) {
        storage_->exchange(str_cat(staging, '/', folder), published(folder));
      } else {
        storage_->discard(published(folder));
      }
    }
    staging_ = staging;
    throw;
  }
}

SparkError path_already_exists(const Location& location) {
  const std::string uri = location.storage->uri(location.path);
  return {ErrorKind::kAnalysis,
          "PATH_ALREADY_EXISTS",
          str_cat(uri, " exists already. To replace it, write with the mode \"overwrite\"."),
          {{"outputPath", uri}}};
}
}  // namespace skiff
