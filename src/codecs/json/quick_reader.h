#pragma once
#include <memory>

#include "codecs/json/options.h"
#include "vector/builder.h"

namespace skiff {
/// Reads, in one pass, the records that are objects of standard JSON whose values are spelled the common way
/// for their fields. What it takes, JsonDecoder reads as the same row. It learns the members' order, so it
/// serves one thread at a time.
class QuickJsonReader {
 public:
  /// `row` is a struct. The options outlive it.
  QuickJsonReader(const Type& row, const JsonOptions& options);
  ~QuickJsonReader();

  /// Appends a row, or nothing if the result is false. Requires: the record lies in a Buffer.
  bool read(std::string_view record, VectorBuilder& out);
  /// True only if inference would leave the type as it is for this record. Requires: the same.
  bool covers(std::string_view record);

 private:
  class Pass;
  std::unique_ptr<Pass> pass_;
};
}  // namespace skiff
