#pragma once
#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
/// `df.observe(name, metrics)`
struct UnresolvedObservation {
  PlanPtr input;
  std::string name;
  Exprs metrics;
  int64_t frame;  ///< The plan id by which the client knows it.
  SKIFF_FIELDS(input, name, metrics, frame)
};

/// Gives its input's rows. The session computes `metrics` and takes the node away before the optimizer runs.
struct Observation {
  PlanPtr input;
  std::string name;
  int64_t frame;
  PlanPtr metrics;  ///< One row, from a scan of `stand_in`, which has the input's columns.
  TablePtr stand_in;
  SKIFF_FIELDS(input, name, frame, metrics, stand_in)
  Attributes output() const { return input->output; }
};
}  // namespace skiff
