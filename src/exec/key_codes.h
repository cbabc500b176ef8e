#pragma once
#include <mutex>

#include "vector/key_table.h"

namespace skiff {
/// Stands integers in for the strings of one column that has few, such as a dimension's. A dictionary's
/// entries are looked up once, and its rows not at all. Safe to use from many threads.
class KeyCodes {
 public:
  explicit KeyCodes(const Type& type) : table_({type}) {}

  /// A vector of integers, in the strings' own encoding.
  VectorPtr encode(const VectorPtr& strings);
  /// After the last `encode`.
  VectorPtr decode(const VectorPtr& codes);

 private:
  VectorPtr codes_of(const VectorPtr& flat);

  std::mutex mutex_;
  KeyTable table_;
  struct Coded {
    VectorPtr entries;
    VectorPtr codes;
  };
  std::vector<Coded> recent_;
  VectorPtr strings_;
};
}  // namespace skiff
