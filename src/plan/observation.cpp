#include "plan/observation.h"

#include "plan/node_ops.h"

namespace skiff {
SKIFF_PLAN(UnresolvedObservation);
SKIFF_PLAN(Observation);
}  // namespace skiff
