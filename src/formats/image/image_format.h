#pragma once
#include "formats/file_format.h"

namespace skiff {
Schema image_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_image_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_image_encoder(const Schema& schema, const Options& options);
}  // namespace skiff
