#pragma once

#include "codecs/json/document.h"
#include "codecs/record_options.h"

namespace skiff {
/// Spark's options for JSON, once they are read.
struct JsonOptions : RecordOptions {
  JsonSyntax syntax;
  /// Whether a value that is read as a string keeps its white space and digits, as it does in files.
  bool keeps_source_text = false;

  // For writing.
  bool ignore_null_fields = true;
  bool writes_only_ascii = false;
  bool pretty = false;

  // For inferring a type.
  bool primitives_as_string = false;
  bool infers_timestamps = false;
  bool prefers_decimal = false;
  bool drop_null_fields = false;
};
}  // namespace skiff
