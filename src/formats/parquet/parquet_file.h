#pragma once
#include "formats/file_format.h"

namespace skiff::parquet {
FileOpener make_opener(const Options& options);
}  // namespace skiff::parquet
