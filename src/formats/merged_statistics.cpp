#include "formats/merged_statistics.h"

#include <algorithm>

#include "vector/dispatch.h"

namespace skiff {
void MergedStatistics::add(const ColumnStatistics& part, double rows) {
  rows_ += rows;
  all_.may_have_nulls |= part.may_have_nulls;
  if (!part.may_have_values) return;
  const auto widen = [&](Value& bound, const Value& other, int sign) {
    if (parts_ == 0 || other.is_null() || (!bound.is_null() && compare_values(other, bound) * sign > 0))
      bound = other;
  };
  widen(all_.min, part.min, -1);
  widen(all_.max, part.max, 1);
  all_.may_have_values = true;
  if (!last_max_.is_null() && !part.min.is_null() && compare_values(part.min, last_max_) >= 0) {
    ascending_parts_ += ascending_parts_ == 0 ? 2 : 1;
  }
  last_max_ = part.max;
  ++parts_;
}

ColumnStatistics MergedStatistics::finish(std::optional<double> distinct) const {
  ColumnStatistics result = all_;
  if (!distinct) return result;
  double most = rows_;
  if (!all_.min.is_null() && !all_.max.is_null() && is_integer(all_.min.type().physical())) {
    const auto range = static_cast<UInt128>(all_.max.integer()) - static_cast<UInt128>(all_.min.integer());
    most = std::min(most, static_cast<double>(range) + 1);
  }
  result.distinct = std::max(std::min(*distinct, most), 1.0);
  return result;
}
}  // namespace skiff
