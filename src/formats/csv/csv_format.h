#pragma once
#include "formats/file_format.h"

namespace skiff {
Schema infer_csv_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_csv_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_csv_encoder(const Schema& schema, const Options& options);
}  // namespace skiff
