#include "session/early_fetch.h"

#include <algorithm>

#include "exec/read_ahead.h"
#include "exec/scan.h"
#include "plan/expressions.h"
#include "plan/rewrite.h"
#include "sources/file_source.h"

namespace skiff {
namespace {
constexpr size_t kMostEarlyBytes = size_t{128} << 20;
constexpr size_t kMostEarlySplits = 64;

struct EarlyFetch {
  Reservation memory;
  std::vector<ReadAhead::Arrival> splits{};
};

void collect(const PlanPtr& plan, std::vector<ScanRequest>& scans) {
  const auto* filter = plan->as<Filter>();
  const auto* scan = (filter ? filter->input : plan)->as<Scan>();
  if (scan == nullptr) return for_each_plan(*plan, [&](const PlanPtr& input) { collect(input, scans); });
  if (has_remote_files(*scan->table))
    scans.push_back({*scan,
                     filter && is_deterministic(filter->condition) ? conjuncts(filter->condition) : Exprs{},
                     {},
                     {}});
}
}  // namespace

std::shared_ptr<void> fetch_early(const PlanPtr& plan, MemoryManager& memory) {
  std::vector<ScanRequest> requests;
  collect(plan, requests);
  if (requests.empty()) return nullptr;
  std::vector<std::shared_ptr<const DistantScan>> scans;
  for (const ScanRequest& request : requests)
    scans.push_back(std::dynamic_pointer_cast<const DistantScan>(open_scan(request)));
  // Joins need the small tables first.
  std::ranges::stable_sort(scans, {}, &DistantScan::split_count);
  auto early = std::make_shared<EarlyFetch>(
      Reservation(std::make_shared<MemoryPool>(memory, std::make_shared<std::atomic<int64_t>>())));
  const size_t most_bytes = std::min(static_cast<size_t>(memory.room()) / 8, kMostEarlyBytes);
  size_t bytes = 0;
  for (const auto& scan : scans) {
    for (size_t split = 0; split < scan->split_count() && early->splits.size() < kMostEarlySplits &&
                           bytes + scan->fetched_bytes(split) <= most_bytes;
         ++split) {
      early->memory.resize(bytes += scan->fetched_bytes(split));
      early->splits.push_back(ReadAhead::open(scan, split));
    }
  }
  return early;
}
}  // namespace skiff
