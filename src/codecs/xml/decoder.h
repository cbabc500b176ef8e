#pragma once
#include "codecs/xml/options.h"
#include "vector/builder.h"

namespace skiff {
/// Turns XML records into rows of a struct or into variants. Immutable, so threads may share one.
class XmlDecoder {
 public:
  /// Requires: all that is nested in `type` is nullable, and its maps have string keys.
  XmlDecoder(Type type, XmlOptions options);

  /// Appends one row, and tells whether the record was good. A bad one throws with `fail_fast`; else it gives
  /// the fields before its first bad one, and its text in the corrupt-record column.
  bool decode(std::string_view record, VectorBuilder& out) const;

 private:
  Type type_;
  XmlOptions options_;
  std::optional<size_t> corrupt_column_;
};
}  // namespace skiff
