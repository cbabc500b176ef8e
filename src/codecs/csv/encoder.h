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
  /// Appends all rows, each with `line_break`. As in Spark, a line that would be empty is left out.
  void encode_lines(const Batch& flat, std::string_view line_break, std::string& out) const;

 private:
  void encode_field(const Vector& flat, RowIndex row, bool first, std::string& out) const;
  char* put_string(char* next, std::string_view text) const;

  const CsvOptions& options_;
  bool has_bare_scalars_;  ///< Whether no number, boolean, date or timestamp can need quotes.
};
}  // namespace skiff
