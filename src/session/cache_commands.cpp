#include "session/cache_commands.h"

#include "analyzer/analyzer.h"
#include "catalog/table_files.h"
#include "plan/unresolved_plans.h"
#include "session/tables.h"

namespace skiff {
namespace {
CacheKey key_of(const Statement& statement, const Names& name) {
  return cache_key(make_plan(UnresolvedRelation{name}), statement.catalog(), statement.settings());
}

StorageLevel level_of(const Properties& given) {
  const SourceOptions options = source_options_of(given);
  const auto found = options.find("storagelevel");
  if (found == options.end()) return {};
  const std::string name = ascii_lower(found->second);
  const bool off_heap = name == "off_heap";
  if (!off_heap && name != "none" && !name.starts_with("memory_") && !name.starts_with("disk_only"))
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_STORAGE_LEVEL",
                     str_cat("There is no storage level ", found->second, '.'));
  return {.disk = off_heap || name.contains("disk"),
          .memory = off_heap || name.contains("memory"),
          .off_heap = off_heap,
          .deserialized = name.contains("memory") && !name.contains("_ser"),
          .replication = std::isdigit(static_cast<unsigned char>(name.back())) != 0 ? name.back() - '0' : 1};
}
}  // namespace

void cache_table(Statement& statement, const Names& name, const StorageLevel& level) {
  statement.catalog().cached_plans().add(key_of(statement, name), level);
}

bool is_cached(const Statement& statement, const Names& name) {
  return statement.catalog().cached_plans().find(key_of(statement, name)).has_value();
}

void run(Statement& statement, const CacheTable& cache) {
  const StorageLevel level = level_of(cache.options);
  if (cache.query) {
    const TableDefinition view{
        .kind = TableKind::kView, .text = cache.text, .schema_mode = SchemaMode::kBinding};
    run(statement, CreateView{cache.name, view, ViewLifetime::kSession, IfExists::kFail, cache.query});
  }
  cache_table(statement, cache.name, level);
  if (!cache.lazy)
    statement.run(statement.analyze(make_plan(UnresolvedRelation{cache.name})), [](const Batch&) {});
}

void run(Statement& statement, const UncacheTable& uncache) {
  Catalog& catalog = statement.catalog();
  if (uncache.name.empty()) {
    catalog.cached_plans().clear();
  } else if (!uncache.if_exists || catalog.find_on_path(uncache.name, statement.settings())) {
    catalog.cached_plans().remove(key_of(statement, uncache.name));
  }
}
}  // namespace skiff
