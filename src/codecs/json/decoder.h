#pragma once
#include <memory>

#include "codecs/json/options.h"
#include "vector/builder.h"

namespace skiff {
/// Turns JSON records into rows of a struct, array or map. Immutable, so threads may share one.
class JsonDecoder {
 public:
  /// Throws if the corrupt-record column is not a string. Requires: all that is nested in `type` is nullable,
  /// and its maps have string keys.
  JsonDecoder(const Type& type, JsonOptions options);

  /// Appends one row, null for a blank record. A bad record throws with `fail_fast`; else it gives those of
  /// its fields that could be read, and its text in the corrupt-record column.
  void decode(std::string_view record, JsonDocument& scratch, VectorBuilder& out) const;
  const JsonOptions& options() const { return options_; }

 private:
  struct Shape;
  class Reading;

  std::shared_ptr<const Shape> shape_;
  JsonOptions options_;
};
}  // namespace skiff
