#pragma once
#include "storage/storage.h"

// Several moves from a staging folder into the folder that holds it, made as one. Their list is stored
// first, so whoever next locks the folder finishes what a killed server began.
namespace skiff {
/// Paths are relative to both folders.
struct PublicationStep {
  enum class Kind : char { kAdd = 'a', kReplace = 'r', kDrop = 'd' };
  Kind kind;
  std::string path;
  std::string witness{};  ///< For kReplace: a file that only the new folder has.
};

/// Makes all steps or none. `staging` is a name in `folder`; what was replaced or dropped is left there.
/// Requires: `lock_whole_folder` is held exclusively.
void publish(const Storage& storage, const std::string& folder, const std::string& staging,
             const std::vector<PublicationStep>& steps);
/// Whether steps are left to do, which need their staging folder.
bool has_unfinished_publication(const Storage& storage, const std::string& folder);

/// While the result lives, no publication is half done in the folder.
FolderLock lock_one_folder(const Storage& storage, const std::string& folder, LockMode mode);
/// The same and, for a partition, shared locks on its table's folders above it.
std::vector<FolderLock> lock_whole_folder(const Storage& storage, const std::string& folder, LockMode mode);
}  // namespace skiff
