#pragma once
#include "session/statement.h"
#include "sql/cache_commands.h"

namespace skiff {
void run(Statement& statement, const CacheTable& cache);
void run(Statement& statement, const UncacheTable& uncache);
/// Its rows are kept when a query first needs them.
void cache_table(Statement& statement, const Names& name, const StorageLevel& level);
bool is_cached(const Statement& statement, const Names& name);
}  // namespace skiff
