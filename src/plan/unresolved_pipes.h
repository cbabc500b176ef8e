#pragma once
#include "plan/unresolved_plans.h"

namespace skiff {
/// The steps of a pipe query (`|>`) that have no counterpart among the other nodes.
struct UnresolvedPipe {
  enum class Kind : uint8_t {
    kSeal,       ///< Later steps see only the input's columns, not what they were computed from.
    kExtend,     ///< Appends `items`.
    kSet,        ///< Replaces the column that the one aliased item names.
    kAggregate,  ///< Gives `keys`, then `items`. An integer among the keys is a position in the input.
  };
  PlanPtr input;
  Kind kind;
  Exprs items{};
  Exprs keys{};
  SKIFF_FIELDS(input, kind, items, keys)
};
}  // namespace skiff
