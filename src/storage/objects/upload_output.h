#pragma once
#include "storage/objects/bucket.h"

namespace skiff {
/// Sends what is written in parts, while more is written. Closing it does not publish the upload.
std::unique_ptr<OutputFile> upload_output(std::shared_ptr<Upload> upload);
}  // namespace skiff
