#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "functions/collection/rows.h"

namespace skiff {
/// The frequent-items sketch of Apache DataSketches (Misra and Gries), with Spark's count of nulls. Its table
/// is laid out as the library's is, because that orders equal counts.
class FrequentItems {
 public:
  /// Room for at least `tracked` items.
  FrequentItems(Type type, int64_t tracked);
  static FrequentItems read(std::string_view bytes, const Type& type);
  std::string write() const;

  void add(const Cell& item);
  void add_null() { ++nulls_; }
  void merge(const FrequentItems& other);
  /// Appends an array of up to `k` structs of an item and its count.
  void append_top(int64_t k, VectorBuilder& out) const;
  size_t bytes() const { return slots_.size() * sizeof(Slot); }

 private:
  struct Slot {
    std::string item;   ///< A string, or the bytes of a slot.
    int64_t count = 0;  ///< 0 in a free slot.
  };

  uint64_t hash_of(std::string_view item) const;
  void count(std::string_view item, int64_t times);
  void place(std::string_view item, int64_t times);
  void rebuild(size_t slots, int64_t decrease);
  std::vector<const Slot*> in_library_order() const;

  Type type_;
  uint8_t lg_most_slots_;
  std::vector<Slot> slots_ = std::vector<Slot>(8);
  size_t used_ = 0;
  int64_t total_ = 0;
  int64_t error_ = 0;  ///< What has been taken off every count to make room.
  int64_t nulls_ = 0;
};
}  // namespace skiff
