#pragma once
#include <mutex>

#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
struct StorageLevel {
  bool disk = true;
  bool memory = true;
  bool off_heap = false;
  bool deserialized = true;
  int32_t replication = 1;
};

/// How a DataFrame or table is known again. Any one of the three suffices.
struct CacheKey {
  std::optional<int64_t> plan_id{};
  std::string name{};  ///< Of a table or view, in full and in lower case; or empty.
  PlanPtr plan{};      ///< Analyzed, with just the visible columns.
};

/// A DataFrame or table that the user has cached. The session fills in its rows when a query first needs
/// them.
struct CacheEntry {
  CacheKey key;  ///< With the plan in its canonical form.
  StorageLevel level;
  std::timed_mutex filling{};  ///< Guards the rest.
  PlanPtr source{};            ///< What `rows` were computed from.
  TablePtr rows{};
  int64_t file_changes = 0;  ///< The runtime's, when `source` was last seen to be current.
};
using CacheEntryPtr = std::shared_ptr<CacheEntry>;

/// Marks, in an analyzed plan, a part that was cached. The session replaces it before the optimizer runs.
struct Cached {
  PlanPtr input;
  int64_t entry;
  SKIFF_FIELDS(input, entry)
  Attributes output() const { return input->output; }
};

/// One session's cache entries. Safe to use from many threads.
class CachedPlans {
 public:
  CachedPlans() = default;
  CachedPlans(const CachedPlans& other);

  /// Does nothing if it is cached already.
  void add(CacheKey key, StorageLevel level);
  void remove(const CacheKey& key);
  void clear();
  bool empty() const;
  std::optional<int64_t> find(const CacheKey& key) const;
  /// Null once it has been removed.
  CacheEntryPtr entry(int64_t id) const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::pair<int64_t, CacheEntryPtr>> entries_;
};

/// The plan without its marks, those in subqueries included.
PlanPtr without_cache_marks(const PlanPtr& plan);
}  // namespace skiff
