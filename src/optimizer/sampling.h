#pragma once
#include "optimizer/passes.h"

namespace skiff {
/// A table of up to this many rows is sampled whole.
constexpr double kWholeSampleRows = 100'000;

/// The share of a scan's rows that meet a deterministic condition, measured on some of them; never quite 0.
/// Nothing if the condition raises or no row was read.
std::optional<double> sample_selectivity(const Scan& scan, const ExprPtr& condition);
}  // namespace skiff
