#include <algorithm>
#include <map>

#include "optimizer/passes.h"

// Only aggregations are shared: they do much work for few rows. Anything else may well cost less twice, with
// each reader's own join filters, than once and kept.
namespace skiff {
namespace {
using AggregatesBySize = std::map<size_t, std::vector<PlanPtr>, std::greater<>>;

size_t collect(const PlanPtr& plan, AggregatesBySize& aggregates) {
  size_t nodes = 1;
  for_each_plan(*plan, [&](const PlanPtr& input) { nodes += collect(input, aggregates); });
  const auto* filter = plan->as<Filter>();
  if ((filter ? filter->input : plan)->is<Aggregate>()) aggregates[nodes].push_back(plan);
  return nodes;
}

using SharedKeys = std::unordered_map<const Plan*, int64_t>;

PlanPtr mark_shared(const PlanPtr& plan, const SharedKeys& keys) {
  PlanPtr marked = map_plans(plan, [&](const PlanPtr& input) { return mark_shared(input, keys); });
  const auto key = keys.find(plan.get());
  return key == keys.end() ? marked : make_plan(Shared{std::move(marked), key->second});
}
}  // namespace

PlanPtr share_subplans(const PlanPtr& plan) {
  AggregatesBySize aggregates;
  collect(plan, aggregates);
  SharedKeys keys;
  std::unordered_set<const Plan*> repeated;  // Within a twin, so no further reader.
  for (const auto& [size, candidates] : aggregates) {
    if (candidates.size() < 2) continue;
    std::unordered_multimap<size_t, std::pair<PlanPtr, const Plan*>> forms;
    for (const PlanPtr& candidate : candidates) {
      if (repeated.contains(candidate.get())) continue;
      const PlanPtr form = canonical(candidate);
      const size_t hash = hash_of(*form);
      const auto [first, last] = forms.equal_range(hash);
      const auto twin =
          std::find_if(first, last, [&](const auto& other) { return equal(*other.second.first, *form); });
      if (twin == last) {
        forms.emplace(hash, std::pair(form, candidate.get()));
      } else {
        const int64_t key = keys.emplace(twin->second.second, std::ssize(keys)).first->second;
        keys.emplace(candidate.get(), key);
        transform_up(candidate, [&](const PlanPtr& part) { return repeated.insert(part.get()), part; });
      }
    }
  }
  return keys.empty() ? plan : mark_shared(plan, keys);
}
}  // namespace skiff
