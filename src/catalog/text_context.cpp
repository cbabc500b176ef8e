#include "catalog/text_context.h"

#include <algorithm>

#include "catalog/catalog.h"
#include "types/collation.h"

namespace skiff {
namespace {
constexpr const char* kAnsiKey = "spark.sql.ansi.enabled";
constexpr const char* kZoneKey = "spark.sql.session.timeZone";

bool decides_meaning(const std::string& key) {
  constexpr std::string_view kTuning[] = {
      "optimizer.", "codegen.", "execution.", "shuffle.",
      "adaptive.",  "files.",   "warehouse.", "autoBroadcastJoinThreshold"};
  constexpr std::string_view kSql = "spark.sql.";
  return key.starts_with(kSql) && std::ranges::none_of(kTuning, [&](std::string_view prefix) {
           return std::string_view(key).substr(kSql.size()).starts_with(prefix);
         });
}
}  // namespace

void derive_from_overrides(SqlSettings& settings) {
  settings.ansi = settings.flag(kAnsiKey, true);
  settings.case_sensitive = settings.flag("spark.sql.caseSensitive");
  settings.timestamp_type = settings.text("spark.sql.timestampType") == "timestamp_ntz"
                                ? TypeId::kTimestampNtz
                                : TypeId::kTimestamp;
  if (const auto zone = settings.overrides.find(kZoneKey); zone != settings.overrides.end())
    settings.time_zone = zone->second;
}

TextContext capture_context(const SqlSettings& settings) {
  TextContext context{settings.current_database, settings.overrides};
  std::erase_if(context.settings, [](const auto& entry) { return !decides_meaning(entry.first); });
  context.settings[kAnsiKey] = settings.ansi ? "true" : "false";
  context.settings[kZoneKey] = settings.time_zone;
  return context;
}

SqlSettings settings_within(const TextContext& context, const std::string& collation, SqlSettings current) {
  current.default_collation = collation.empty() ? kBinaryCollation : unspelled(collation_named(collation));
  std::erase_if(current.overrides, [](const auto& entry) { return decides_meaning(entry.first); });
  current.overrides.insert(context.settings.begin(), context.settings.end());
  current.overrides[kTextDatabaseKey] = context.database;
  derive_from_overrides(current);
  return current;
}
}  // namespace skiff
