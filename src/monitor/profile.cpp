#include "monitor/profile.h"

#include "errors/str_cat.h"
#include "exec/query_context.h"
#include "plan/rewrite.h"
#include "plan/text.h"

namespace skiff {
namespace {
OperatorProfile measure(const QueryContext& context, const Plan& plan) {
  OperatorProfile node{.kind = plan.kind()};
  const OperatorStats* stats = context.find_stats(plan);
  if (!stats) return node;
  node.rows = stats->rows;
  node.nanos = stats->nanos;
  node.used_bytes = stats->pool->used;
  node.peak_bytes = stats->pool->peak;
  node.spilled_bytes = stats->pool->spilled;
  // In this order, so that none is read as larger than the next.
  node.morsels_done = stats->morsels_done;
  node.morsels_opened = stats->morsels_opened;
  node.morsels = stats->morsels;
  node.measured = node.nanos > 0 || node.morsels > 0;
  return node;
}

void add_nodes(const QueryContext& context, const Plan& plan, int32_t parent, DescribeNode describe,
               Profile& profile) {
  const auto place = static_cast<int32_t>(profile.size());
  profile.push_back(measure(context, plan));
  profile.back().parent = parent;
  if (describe) profile.back().details = describe(plan);
  for_each_plan(plan, [&](const PlanPtr& input) { add_nodes(context, *input, place, describe, profile); });
}
}  // namespace

Profile profile_of(const Query& query, DescribeNode describe) {
  Profile profile;
  add_nodes(query.context(), *query.plan(), -1, describe, profile);
  return profile;
}

std::string profile_text(const Query& query) {
  return to_text(query.plan(), [&](const Plan& plan) {
    const OperatorProfile node = measure(query.context(), plan);
    if (!node.measured) return std::string();
    const auto kibibytes = [](std::string_view label, int64_t bytes) {
      return bytes == 0 ? "" : str_cat(", ", (bytes + 1023) / 1024, " KiB ", label);
    };
    return str_cat("  {", node.rows, " rows, ", node.nanos / 1'000'000, " ms",
                   kibibytes("memory", node.peak_bytes), kibibytes("spilled", node.spilled_bytes), '}');
  });
}

Progress progress_of(const Profile& profile) {
  Progress progress;
  for (const OperatorProfile& node : profile) {
    progress.total += node.morsels;
    progress.running += node.morsels_opened - node.morsels_done;
    progress.done += node.morsels_done;
  }
  return progress;
}
}  // namespace skiff
