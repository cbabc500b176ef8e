#include "catalog/cached_plans.h"

#include <algorithm>

#include "plan/node_ops.h"
#include "plan/rewrite.h"

namespace skiff {
SKIFF_PLAN(Cached);

namespace {
PlanPtr form_of(const PlanPtr& plan) { return canonical(without_cache_marks(plan)); }
}  // namespace

PlanPtr without_cache_marks(const PlanPtr& plan) {
  return transform_all(
      plan, [](const PlanPtr& node) { return node->is<Cached>() ? node->as<Cached>()->input : node; });
}

CachedPlans::CachedPlans(const CachedPlans& other) {
  const std::scoped_lock lock(other.mutex_);
  entries_ = other.entries_;
}

void CachedPlans::add(CacheKey key, StorageLevel level) {
  if (find(key)) return;
  key.plan = form_of(key.plan);
  const std::scoped_lock lock(mutex_);
  entries_.emplace_back(new_column_id(), std::make_shared<CacheEntry>(std::move(key), level));
}

void CachedPlans::remove(const CacheKey& key) {
  const std::optional<int64_t> id = find(key);
  const std::scoped_lock lock(mutex_);
  std::erase_if(entries_, [&](const auto& entry) { return entry.first == id; });
}

void CachedPlans::clear() {
  const std::scoped_lock lock(mutex_);
  entries_.clear();
}

bool CachedPlans::empty() const {
  const std::scoped_lock lock(mutex_);
  return entries_.empty();
}

std::optional<int64_t> CachedPlans::find(const CacheKey& key) const {
  const std::scoped_lock lock(mutex_);
  PlanPtr form;
  for (const auto& [id, entry] : entries_) {
    const CacheKey& known = entry->key;
    if ((key.plan_id && key.plan_id == known.plan_id) || (!key.name.empty() && key.name == known.name))
      return id;
    if (!key.plan ||
        !std::ranges::equal(key.plan->output, known.plan->output, {}, &Attribute::type, &Attribute::type))
      continue;
    if (!form) form = form_of(key.plan);
    if (equal(*form, *known.plan)) return id;
  }
  return std::nullopt;
}

CacheEntryPtr CachedPlans::entry(int64_t id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(entries_, id, [](const auto& entry) { return entry.first; });
  return found == entries_.end() ? nullptr : found->second;
}
}  // namespace skiff
