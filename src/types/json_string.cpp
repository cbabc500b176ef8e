#include "types/json_string.h"

#include <simdjson.h>

namespace skiff {
std::string json_string(std::string_view text) {
  simdjson::builder::string_builder out(text.size() + 2);
  out.escape_and_append_with_quotes(text);
  return std::string(out.view().value());
}

std::optional<std::string> json_string_member(std::string_view object, std::string_view key) {
  simdjson::dom::parser parser;
  std::string_view text;
  if (object.empty() || parser.parse(object.data(), object.size())[key].get(text) != simdjson::SUCCESS)
    return std::nullopt;
  return std::string(text);
}
}  // namespace skiff
