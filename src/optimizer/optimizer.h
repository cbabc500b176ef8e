#pragma once
#include <functional>

#include "plan/node.h"
#include "types/sql_settings.h"

namespace skiff {
struct OptimizerOptions {
  /// If false, only does what results depend on: subqueries become joins, and unused values are not computed.
  bool enabled = true;
  /// The consumer sees logical partitions, as a write does.
  bool partitions_observed = false;
  /// Gets the plan once its scans' columns and filters are known, before any table is asked about its rows.
  std::function<void(const PlanPtr&)> before_estimates = [](const PlanPtr&) {};
};

/// A resolved plan as one that the engine can run, with the same columns by position. Names and nullability
/// may differ, so the schema that users see is the analyzed plan's. May sample tables, and so may wait.
PlanPtr optimize(const PlanPtr& plan, const SqlSettings& settings, const OptimizerOptions& options);
}  // namespace skiff
