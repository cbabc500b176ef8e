#pragma once
#include "exec/block.h"
#include "exec/pipeline.h"
#include "exec/runtime_filter.h"
#include "plan/plans.h"
#include "plan/recursion.h"

namespace skiff {
/// Turns plan nodes into streams, on the driver thread. Whatever a node needs whole, such as a join's build
/// side, is run on the spot, so the streams planned after it know its keys and its true size.
class Planner {
 public:
  explicit Planner(QueryContext& context) : context_(context) {}

  Stream stream_of(const Plan& plan, const RuntimeFilters& filters = {});

 private:
  /// Null unless `plan` is a scan, bare or under a filter that the scan can apply.
  std::optional<Stream> filtered_scan(const Plan& plan, const RuntimeFilters& filters, const Exprs& readers);
  Stream project_stream(OperatorStats& stats, const Project& project, const RuntimeFilters& filters);
  Stream union_stream(OperatorStats& stats, const Union& node, const RuntimeFilters& filters);
  Stream limit_stream(OperatorStats& stats, const Limit& limit);
  Stream tail_stream(OperatorStats& stats, const Tail& tail);
  Stream shared_stream(OperatorStats& stats, const Shared& shared);
  Stream recursion_stream(OperatorStats& stats, const Recursion& node);
  Stream level_stream(OperatorStats& stats, const Scan& scan);
  bool is_level(const Plan& plan) const {
    return plan.is<Scan>() && levels_.contains(plan.as<Scan>()->table.get());
  }

  QueryContext& context_;
  std::unordered_map<int64_t, std::pair<Blocks, int32_t>> shared_;  ///< Rows and partition count, by key.
  /// The previous level's rows and depth, for each recursion whose step is being planned.
  std::unordered_map<const Table*, std::pair<Blocks, int32_t>> levels_;
};
}  // namespace skiff
