#pragma once
#include "formats/file_format.h"

namespace skiff {
/// Opens files in which each column of `values` that the file lacks has that value instead of null.
FileOpener with_absent_columns(FileOpener opener, std::map<std::string, Value> values, bool case_sensitive);
}  // namespace skiff
