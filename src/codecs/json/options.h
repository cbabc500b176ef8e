#pragma once

#include "codecs/json/document.h"
#include "codecs/record_options.h"

namespace skiff {
/// Spark's options for JSON, once they are read.
struct JsonOptions : RecordOptions {
  JsonSyntax syntax;

  // For writing.
  bool ignore_null_fields = true;
  bool pretty = false;

  // For inferring a type.
  bool primitives_as_string = false;
  bool prefers_decimal = false;
  bool drop_null_fields = false;
};
}  // namespace skiff
