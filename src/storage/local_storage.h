#pragma once
#include "storage/storage.h"

namespace skiff {
/// This machine's file system.
const Storage& local_storage();
}  // namespace skiff
