#pragma once
#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
/// A recursive common table: the rows of `anchor`, then those that `step` makes of the previous level's,
/// until a level has none. Both inputs have the types of `columns`, which have new ids.
struct Recursion {
  PlanPtr anchor;
  PlanPtr step;
  Attributes columns;
  TablePtr previous;   ///< What `step` scans. Only the engine has its rows.
  int64_t max_levels;  ///< More is an error; -1 for no limit. So too for rows.
  int64_t max_rows;
  std::optional<int64_t> limit{};  ///< Only this many first rows are wanted.
  SKIFF_FIELDS(anchor, step, columns, previous, max_levels, max_rows, limit)
  Attributes output() const { return columns; }
};

/// A table for `Recursion::previous`. Scanned outside the recursion, as for an estimate, it is empty.
TablePtr make_previous_level(Schema schema);
}  // namespace skiff
