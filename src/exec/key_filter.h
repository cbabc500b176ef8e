#pragma once
#include "exec/runtime_filter.h"

namespace skiff {
/// The values of one key of a join's build side: exactly, as a bitmap, if they are integers and dense enough;
/// else as a Bloom filter. Immutable.
class KeyFilter final : public ValueTest {
 public:
  /// `keys` is flat. `probe_rows` says how large a bitmap can pay.
  KeyFilter(const VectorPtr& keys, double probe_rows);

  Buffer test(const VectorPtr& values) const override;
  bool may_match(const ColumnStatistics& statistics) const override;
  bool rejects_null() const override { return true; }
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
}  // namespace skiff
