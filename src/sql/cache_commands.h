#pragma once
#include "sql/table_commands.h"

namespace skiff {
/// With a query, it also makes a temporary view of it.
struct CacheTable {
  Names name{};
  bool lazy = false;
  Properties options{};
  std::string text{};
  PlanPtr query{};
  SKIFF_FIELDS(name, query)
};

/// Without a name, CLEAR CACHE.
struct UncacheTable {
  Names name{};
  bool if_exists = false;
  SKIFF_FIELDS(name)
};
}  // namespace skiff
