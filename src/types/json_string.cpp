#include "types/json_string.h"

#include <simdjson.h>

namespace skiff {
std::string json_string(std::string_view text) {
  simdjson::builder::string_builder out(text.size() + 2);
  out.escape_and_append_with_quotes(text);
  return std::string(out.view().value());
}
}  // namespace skiff
