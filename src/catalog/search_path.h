#pragma once
#include "sql/definitions.h"
#include "types/sql_settings.h"

// Where a function, table or variable is sought if its name has one part.
namespace skiff {
/// Holds what SET PATH chose among a statement's settings, so that a view or a function keeps it.
constexpr const char* kChosenPathKey = "spark.sql.session.path";
constexpr const char* kDefaultPathKey = "spark.sql.defaultPath";

/// Each entry is a catalog and a database, `system.builtin` or `system.session`.
std::vector<Names> search_path(const SqlSettings& settings);
/// Replaces the keywords but for CURRENT_SCHEMA, which follows USE. Throws for a malformed or repeated entry.
std::vector<Names> expand_path(const std::vector<Names>& entries, const SqlSettings& settings);
std::vector<Names> parse_path(std::string_view text);
std::string path_text(const std::vector<Names>& entries);
bool is_builtin_entry(const Names& entry);
bool is_session_entry(const Names& entry);
/// Whether it is a database of the catalog.
bool is_stored_entry(const Names& entry);
}  // namespace skiff
