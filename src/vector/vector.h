#pragma once
#include <cstdint>
#include <memory>
#include <vector>

#include "memory/buffer.h"
#include "types/type.h"
#include "vector/string_view.h"

namespace skiff {
using RowIndex = uint32_t;

/// One array or map: a run of rows of the vector's child. Runs may overlap and come in any order.
struct ListRange {
  RowIndex offset;
  RowIndex size;
};

enum class Encoding : uint8_t { kFlat, kConstant, kDictionary };

struct Vector;
using VectorPtr = std::shared_ptr<const Vector>;
using MutableVectorPtr = std::shared_ptr<Vector>;

/// One column of a batch. It is filled through a MutableVectorPtr and immutable once it is a VectorPtr.
///
/// A null row's slot is initialized and harmless: any number, a readable string, a range inside the child.
struct Vector {
  Type type;
  /// `type.physical()`, except that a top-level decimal of over 18 digits may be *narrow*, kInt64, when its
  /// values fit. Nothing's result may depend on that. Children are never narrow.
  Physical physical = Physical::kInt8;
  Encoding encoding = Encoding::kFlat;
  /// Set on a dictionary's base that serves many batches and is small against their rows, so that work is
  /// worth doing once an entry and remembering by the base's address.
  bool reused = false;
  /// If not 0, every slot of this flat integer vector, null ones too, lies in [-2^bits, 2^bits).
  uint8_t magnitude_bits = 0;
  RowIndex size = 0;
  /// kFlat: `size` slots (ListRange for a list, none for a struct). kDictionary: `size` RowIndex into `base`.
  Buffer values;
  /// kFlat only. Arrow's bitmap, 1 for not null, in whole 64-bit words; absent if no row is null.
  Buffer validity;
  /// kConstant: its row 0 is every row. kDictionary: the entries. Always flat; nulls are the base's alone.
  VectorPtr base;
  /// kFlat only, and flat themselves: a list's one child, or a struct's fields, which are null where it is.
  std::vector<VectorPtr> children;
  /// kFlat only: owns the bytes of strings that are not inline.
  std::shared_ptr<const StringHeap> heap;

  bool is_flat() const { return encoding == Encoding::kFlat; }
  bool is_constant() const { return encoding == Encoding::kConstant; }
  bool is_dictionary() const { return encoding == Encoding::kDictionary; }
  /// The flat vector that holds the values, and `row`'s place in it.
  const Vector& flat() const { return base ? *base : *this; }
  RowIndex flat_row(RowIndex row) const {
    if (is_flat()) return row;
    return is_constant() ? 0 : values.as<RowIndex>()[row];
  }
  bool may_have_nulls() const { return static_cast<bool>(flat().validity); }

  // The rest is for flat vectors.
  template <class T>
  const T* data() const {
    return values.as<T>();
  }
  template <class T>
  T* data() {
    return values.as<T>();
  }
  bool is_null(RowIndex row) const {
    return validity && ((validity.as<uint64_t>()[row / 64] >> (row % 64)) & 1) == 0;
  }
  /// Leaves the slot as it is. Requires: `validity` is absent or shared with no other vector.
  void set_null(RowIndex row) {
    if (!validity) validity = Buffer::filled(validity_bytes(size), 0xff);
    validity.as<uint64_t>()[row / 64] &= ~(uint64_t{1} << (row % 64));
  }
  static size_t validity_bytes(size_t rows) { return (rows + 63) / 64 * 8; }
};

/// The bytes of one slot; 0 for a struct.
size_t slot_bytes(Physical physical);

/// A flat vector with uninitialized slots and no nulls. The caller sets `children` and `heap`.
MutableVectorPtr make_flat(const Type& type, RowIndex size);
MutableVectorPtr make_flat(const Type& type, RowIndex size, Physical physical);
/// `size` times row 0 of the flat vector `single`.
VectorPtr make_constant(VectorPtr single, RowIndex size);
/// The first `size` RowIndex of `codes` into the flat vector `base`.
VectorPtr make_dictionary(VectorPtr base, Buffer codes, RowIndex size);

/// Some rows of a batch, ascending unless said otherwise.
struct Selection {
  RowIndex size = 0;
  Buffer rows{};  ///< `size` RowIndex; absent for the rows 0 to size - 1.

  bool is_prefix() const { return !rows; }
  RowIndex operator[](RowIndex index) const { return rows ? rows.as<RowIndex>()[index] : index; }
};

/// Columns of `rows` rows each; there may be no columns.
struct Batch {
  std::vector<VectorPtr> columns;
  RowIndex rows = 0;
  int32_t partition = 0;  ///< Spark's logical partition.
};
}  // namespace skiff
