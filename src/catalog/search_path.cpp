#include "catalog/search_path.h"

#include <algorithm>
#include <set>

#include "catalog/catalog.h"
#include "sql/token_cursor.h"

namespace skiff {
namespace {
constexpr const char* kCurrentSchema = "current_schema";

bool is_system_entry(const Names& entry, std::string_view name) {
  return entry.size() == 2 && ascii_lower(entry[0]) == "system" && ascii_lower(entry[1]) == name;
}

std::vector<Names> default_path(const SqlSettings& settings) {
  const auto configured = settings.overrides.find(kDefaultPathKey);
  if (configured != settings.overrides.end() && !configured->second.empty() &&
      settings.flag("spark.sql.path.enabled")) {
    SqlSettings plain = settings;
    plain.overrides.erase(kDefaultPathKey);
    return expand_path(parse_path(configured->second), plain);
  }
  const std::string order = settings.text("spark.sql.functionResolution.sessionOrder", "second");
  std::vector<Names> path{{"system", "builtin"}, {kCurrentSchema}};
  path.insert(path.begin() + (order == "last" ? 2 : static_cast<int>(order == "second")),
              {"system", "session"});
  return path;
}

std::vector<Names> chosen_path(const SqlSettings& settings) {
  const auto chosen = settings.overrides.find(kChosenPathKey);
  return chosen == settings.overrides.end() ? default_path(settings) : parse_path(chosen->second);
}
}  // namespace

std::vector<Names> search_path(const SqlSettings& settings) {
  std::vector<Names> path = chosen_path(settings);
  for (Names& entry : path) {
    if (entry.size() == 1) entry = {kCatalogName, database_name({}, settings)};
  }
  return path;
}

std::vector<Names> expand_path(const std::vector<Names>& entries, const SqlSettings& settings) {
  std::vector<Names> path;
  for (const Names& entry : entries) {
    const std::string word = ascii_lower(entry[0]);
    if (entry.size() > 1) {
      path.push_back(entry);
    } else if (word == "default_path" || word == "path") {
      path.append_range(word == "path" ? chosen_path(settings) : default_path(settings));
    } else if (word == "system_path") {
      path.push_back({"system", "builtin"});
    } else if (word == kCurrentSchema || word == "current_database") {
      path.push_back({kCurrentSchema});
    } else {
      throw analysis_error("INVALID_SQL_PATH_SCHEMA_REFERENCE",
                           str_cat("The path's entry ", entry[0], " needs its catalog."));
    }
  }
  std::set<std::string> seen;
  for (const Names& entry : path) {
    if (!seen.insert(ascii_lower(path_text({entry}))).second)
      throw analysis_error("DUPLICATE_SQL_PATH_ENTRY",
                           str_cat("The path has ", path_text({entry}), " twice."));
  }
  return path;
}

std::vector<Names> parse_path(std::string_view text) {
  const SqlSettings settings;
  TokenCursor in(text, settings);
  auto entries = in.list([&] { return in.multipart_name(); });
  in.expect_end();
  return entries;
}

std::string path_text(const std::vector<Names>& entries) {
  return str_join(entries, ",", [](const Names& entry) { return str_join(entry, ".", quote_if_needed); });
}

bool is_builtin_entry(const Names& entry) { return is_system_entry(entry, "builtin"); }

bool is_session_entry(const Names& entry) { return is_system_entry(entry, "session"); }

bool is_stored_entry(const Names& entry) {
  return entry.size() == 2 && ascii_lower(entry[0]) == kCatalogName;
}
}  // namespace skiff
