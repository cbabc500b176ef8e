#pragma once
#include "plan/table.h"

namespace skiff {
/// Sums up the statistics of a column's consecutive parts, for estimates.
class MergedStatistics {
 public:
  void add(const ColumnStatistics& part, double rows);
  double rows() const { return rows_; }
  /// Whether most parts begin where the one before ended, and so have values of their own.
  bool is_sorted() const { return ascending_parts_ * 2 > parts_; }
  /// `distinct` is cut down to what the rows and the bounds allow.
  ColumnStatistics finish(std::optional<double> distinct) const;

 private:
  ColumnStatistics all_{.may_have_nulls = false, .may_have_values = false};
  Value last_max_;
  double rows_ = 0;
  size_t parts_ = 0;
  size_t ascending_parts_ = 0;
};
}  // namespace skiff
