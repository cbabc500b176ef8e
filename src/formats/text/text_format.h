#pragma once
#include "formats/file_format.h"

// The formats whose schema is fixed: `text`, a row a line, and `binaryFile`, a row a file.
namespace skiff {
Schema text_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_text_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_text_encoder(const Schema& schema, const Options& options);

Schema binary_file_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_binary_file_opener(const RecordSchema& schema, const Options& options);
/// Always throws.
std::unique_ptr<FileEncoder> make_binary_file_encoder(const Schema& schema, const Options& options);
}  // namespace skiff
