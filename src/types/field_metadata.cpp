#include "types/field_metadata.h"

#include <simdjson.h>

#include "errors/str_cat.h"
#include "types/json_string.h"

namespace skiff {
std::optional<std::string> metadata_text(std::string_view metadata, std::string_view key) {
  return metadata.empty() ? std::nullopt : json_string_member(metadata, key);
}

void set_metadata_text(std::string& metadata, std::string_view key, const std::optional<std::string>& text) {
  std::vector<std::string> members;
  simdjson::dom::parser parser;
  simdjson::dom::object object;
  if (parser.parse(metadata).get(object) == simdjson::SUCCESS) {
    for (const auto [name, value] : object) {
      if (name != key) members.push_back(str_cat(json_string(name), ':', simdjson::minify(value)));
    }
  }
  if (text) members.push_back(str_cat(json_string(key), ':', json_string(*text)));
  metadata = members.empty() ? "" : str_cat('{', str_join(members, ",", std::identity()), '}');
}
}  // namespace skiff
