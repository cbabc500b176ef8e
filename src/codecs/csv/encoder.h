#pragma once
#include <span>

#include "codecs/csv/options.h"
#include "vector/vector.h"

namespace skiff {
/// Turns rows into CSV records.
class CsvEncoder {
 public:
  /// Requires: `options` outlives it, and can format timestamps of both kinds.
  explicit CsvEncoder(const CsvOptions& options);

  /// Appends a row of flat columns, without a line break. Requires: no variant or spatial value is in them.
  void encode(std::span<const VectorPtr> columns, RowIndex row, std::string& out) const;

 private:
  const CsvOptions& options_;
  bool has_bare_scalars_;  ///< Whether no number, boolean, date or timestamp can need quotes.
};
}  // namespace skiff
