#pragma once
#include "exec/pipeline.h"
#include "exec/runtime_filter.h"
#include "plan/plans.h"
#include "plan/rewrite.h"

namespace skiff {
struct ScanRequest {
  const Scan& scan;
  Exprs conditions;  ///< Deterministic; those that can raise are applied last, in this order.
  RuntimeFilters runtime_filters;
  /// The columns that anyone reads afterwards. The others' places hold constants.
  ColumnSet wanted;
};

/// The table's scan, told what it may leave out. It keeps the table alive.
std::shared_ptr<const TableScan> open_scan(const ScanRequest& request);

/// Reads the filters' columns first, the filter that drops most for its cost before the others, and the
/// remaining columns only where rows are left.
Stream scan_stream(QueryContext& context, OperatorStats& stats, const ScanRequest& request);
}  // namespace skiff
