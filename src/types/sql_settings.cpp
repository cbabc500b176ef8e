#include "types/sql_settings.h"

#include "errors/str_cat.h"

namespace skiff {
std::string SqlSettings::text(std::string_view key, std::string_view by_default) const {
  const auto found = overrides.find(key);
  return ascii_lower(found == overrides.end() ? by_default : found->second);
}

bool SqlSettings::flag(std::string_view key, bool by_default) const {
  return text(key, by_default ? "true" : "false") == "true";
}
}  // namespace skiff
