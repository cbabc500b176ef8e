#pragma once
#include "plan/node.h"

namespace skiff {
/// If the PythonCall aggregates the lists that one of the Windows atop `plan` collects, computes it right
/// above that Window and gives its column; else null. A partition's rows then reach Python once, not once a
/// frame.
ExprPtr add_window_call(PlanPtr& plan, const ExprPtr& call);
}  // namespace skiff
