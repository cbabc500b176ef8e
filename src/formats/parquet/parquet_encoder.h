#pragma once
#include "formats/file_format.h"

namespace skiff::parquet {
std::unique_ptr<FileEncoder> make_encoder(const Schema& schema, const Options& options);
}  // namespace skiff::parquet
