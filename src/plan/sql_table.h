#pragma once
#include "plan/plans.h"
#include "plan/table.h"

namespace skiff {
/// A table that another database reads for us, and can narrow before it sends the rows.
class SqlTable : public Table {
 public:
  /// It may leave out rows that fail a condition and, of those that meet all, any beyond `limit`.
  virtual TablePtr narrowed(const Scan& scan, const Exprs& conditions,
                            std::optional<int64_t> limit) const = 0;
};
}  // namespace skiff
