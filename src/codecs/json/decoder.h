#pragma once
#include <map>
#include <memory>

#include "codecs/json/options.h"
#include "vector/builder.h"

namespace skiff {
/// Turns JSON records into rows of a struct, array or map. Immutable, so threads may share one.
class JsonDecoder {
 public:
  /// Throws if the corrupt-record column is not a string. Requires: all that is nested in `type` is nullable,
  /// and its maps have string keys. `defaults` are for the fields of a struct that a record lacks.
  JsonDecoder(const Type& type, JsonOptions options, const std::map<std::string, Value>& defaults = {});

  /// Appends one row, null for a blank record. A bad record throws with `fail_fast`; else it gives those of
  /// its fields that could be read, and its text in the corrupt-record column.
  void decode(std::string_view record, JsonDocument& scratch, VectorBuilder& out) const;
  /// The same for a value of the record, or null if that is malformed. Tells whether it was good, which it is
  /// not in a record that `is_spoiled` elsewhere.
  bool decode(const JsonNode* node, std::string_view record, VectorBuilder& out,
              bool is_spoiled = false) const;
  const JsonOptions& options() const { return options_; }

 private:
  struct Shape;
  class Reading;

  std::shared_ptr<const Shape> shape_;
  JsonOptions options_;
};
}  // namespace skiff
