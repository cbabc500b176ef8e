#pragma once
#include "formats/file_format.h"

namespace skiff {
Schema infer_json_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_json_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_json_encoder(const Schema& schema, const Options& options);
}  // namespace skiff
