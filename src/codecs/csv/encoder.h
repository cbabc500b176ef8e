#pragma once
#include <span>

#include "codecs/csv/options.h"
#include "vector/vector.h"

namespace skiff {
/// Appends a row of flat columns as a record, without a line break. Requires: no variant or spatial value is
/// in them, and `options` can format timestamps of both kinds.
void encode_csv(std::span<const VectorPtr> columns, RowIndex row, const CsvOptions& options,
                std::string& out);
}  // namespace skiff
