#pragma once
#include <memory>
#include <vector>

#include "plan/node.h"
#include "plan/table.h"

namespace skiff {
/// Whether the vector's values are integers that fit 64 bits.
bool has_long_values(const Vector& vector);
/// Such a vector of any encoding as flat 64-bit integers.
VectorPtr as_longs(const VectorPtr& vector);

/// The values of one key of a join's build side: exactly, as a bitmap, if they are integers and dense enough;
/// else as a Bloom filter. Immutable.
class KeyFilter {
 public:
  /// `keys` is flat. `probe_rows` says how large a bitmap can pay.
  KeyFilter(const VectorPtr& keys, double probe_rows);

  /// A byte a row of a vector of any encoding: 0 if the row is null or is not among the keys.
  Buffer test(const VectorPtr& values) const;
  bool may_match(const ColumnStatistics& statistics) const;
  size_t bytes() const { return words_.size(); }

  bool is_exact() const { return bits_ > 0; }
  /// If it is exact, bit `value - min()` of the bitmap is set for each key.
  int64_t min() const { return min_; }
  uint64_t bits() const { return bits_; }
  const uint64_t* bitmap() const { return words_.as<uint64_t>(); }

 private:
  bool fill_bitmap(const Vector& longs, double probe_rows);
  void fill_bloom(const Vector& keys);

  bool has_range_ = false;
  int64_t min_ = 0;
  int64_t max_ = 0;
  uint64_t bits_ = 0;
  Buffer words_;
};

/// Says that whoever reads a plan's rows will drop those whose `column` fails the filter, so they need not
/// come.
struct JoinFilter {
  ColumnId column;
  std::shared_ptr<const KeyFilter> keys;
};
using JoinFilters = std::vector<JoinFilter>;
}  // namespace skiff
