#pragma once
#include "codecs/json/options.h"
#include "codecs/text_output.h"
#include "vector/vector.h"

namespace skiff {
/// Refuses a type with a map whose keys have no text.
void check_json_encodable(const Type& type);
/// Appends a row of any vector as JSON, with the field names of `type`. Requires: `check_json_encodable`, and
/// that `options` can format timestamps of both kinds.
void encode_json(const Vector& vector, RowIndex row, const Type& type, const JsonOptions& options,
                 std::string& out);

/// Turns rows into JSON objects, a line each. Immutable.
class JsonLineEncoder {
 public:
  /// Requires: as for `encode_json`, and that `options` outlives it.
  JsonLineEncoder(Type row, const JsonOptions& options, std::string line_break);
  /// The columns are flat.
  void encode_lines(const Batch& flat, std::string& out) const;

 private:
  Type row_;
  const JsonOptions& options_;
  std::string line_break_;
  std::vector<PaddedText> names_;  ///< Each between a comma and a colon.
};
}  // namespace skiff
