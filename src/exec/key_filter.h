#pragma once
#include "errors/function_ref.h"
#include "exec/runtime_filter.h"

namespace skiff {
/// The values of one key of a join's build side: exactly, as a bitmap, if they are integers and dense enough;
/// else as a Bloom filter. Immutable.
class KeyFilter final : public ValueTest {
 public:
  /// Gives all keys, as flat vectors, each time that it is called.
  using ForEachKeys = FunctionRef<void(FunctionRef<void(const VectorPtr&)>)>;
  struct Budget {
    size_t bitmap_bytes;
    size_t bloom_bytes;  ///< With 0, a filter that is not exact may not be tested.
  };
  KeyFilter(const Type& type, size_t rows, ForEachKeys for_each_keys, Budget budget);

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
  bool fill_bitmap(ForEachKeys for_each_keys, size_t most_bytes);
  void fill_bloom(size_t rows, ForEachKeys for_each_keys, size_t most_bytes);

  bool has_range_ = false;
  int64_t min_ = 0;
  int64_t max_ = 0;
  uint64_t bits_ = 0;
  Buffer words_;
};
}  // namespace skiff
