#pragma once
#include "codecs/csv/tokenizer.h"
#include "vector/builder.h"

namespace skiff {
/// Turns CSV records into rows of a struct. Immutable, so threads may share one.
class CsvDecoder {
 public:
  /// Throws for a field of a type that CSV cannot hold. Requires: the fields are nullable.
  CsvDecoder(Type type, CsvOptions options);

  /// Appends one row, and tells whether the record was good. A bad one throws with `fail_fast`; else it gives
  /// those of its fields that could be read, and its text in the corrupt-record column.
  bool decode(std::string_view record, CsvTokenizer& scratch, VectorBuilder& out) const;
  const CsvOptions& options() const { return options_; }

 private:
  Type type_;
  CsvOptions options_;
  std::optional<size_t> corrupt_column_;
};

/// Appends one row, which is null if the result is false.
bool append_csv_field(std::string_view text, const Type& type, const CsvOptions& options, VectorBuilder& out);

/// A field's type as Spark infers it; the null type for a null.
Type infer_csv_type(std::string_view field, const CsvOptions& options);
/// Makes the type that is inferred for a column so far hold one more field.
void widen_csv_type(Type& type, std::string_view field, const CsvOptions& options);
Type merge_csv_types(const Type& left, const Type& right, const CsvOptions& options);
}  // namespace skiff
