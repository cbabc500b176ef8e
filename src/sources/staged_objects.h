#pragma once
#include "sources/staged_files.h"
#include "storage/objects/object_storage.h"

// An object store can move nothing, so files are uploaded under their final names and completed last. A note
// in the folder lists what a write adds and drops while it does so, by which Skiff's readers see all or none.
namespace skiff {
/// `unique` is part of no other name.
std::unique_ptr<StagedFiles> stage_objects(const ObjectStorage& storage, const std::string& folder,
                                           const std::string& unique);

/// All below a folder, but for what unfinished writes have added or have yet to drop.
std::vector<FileStatus> published_objects(const ObjectStorage& storage, const std::string& folder);
}  // namespace skiff
