#pragma once
#include "formats/file_format.h"

namespace skiff {
Schema infer_csv_schema(const Storage& storage, std::span<const FileStatus> files, const Options& options);
FileOpener make_csv_opener(const RecordSchema& schema, const Options& options);
std::unique_ptr<FileEncoder> make_csv_encoder(const Schema& schema, const Options& options);

/// Whether a column of a CSV file can have this type.
inline bool is_csv_type(const Type& type) {
  return !type.is_nested() && !type.is(TypeId::kNull) && !type.is(TypeId::kCalendarInterval) &&
         !type.is(TypeId::kGeometry) && !type.is(TypeId::kGeography);
}
}  // namespace skiff
