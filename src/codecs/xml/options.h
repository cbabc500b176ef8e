#pragma once
#include "codecs/record_options.h"
#include "types/binary_text.h"

namespace skiff {
/// Spark's options for XML records, once they are read.
struct XmlOptions : RecordOptions {
  std::string attribute_prefix = "_";
  std::string value_tag = "_VALUE";  ///< The field for the text of an element that has more than text.
  std::optional<std::string> null_value;
  BinaryStyle binary_style = BinaryStyle::kHexDiscrete;

  // For reading.
  std::string wildcard_column = "xs_any";
  bool case_sensitive = false;
  bool excludes_attributes = false;
  bool trims = true;
  bool ignores_namespaces = false;
  bool infers_types = true;
  bool prefers_date = true;

  // For writing.
  std::string row_tag = "ROW";
  std::string array_element = "item";
  std::string indent = "    ";
  bool validates_names = true;
};
}  // namespace skiff
