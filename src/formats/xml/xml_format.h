#pragma once
#include "formats/file_format.h"

namespace skiff {
Schema infer_xml_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_xml_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_xml_encoder(const Schema& schema, const Options& options);
}  // namespace skiff
