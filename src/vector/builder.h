#pragma once
#include <span>
#include <string_view>

#include "types/value.h"
#include "vector/vector.h"

namespace skiff {
/// Grows a flat, wide vector of any type a row at a time. It copies string bytes and list elements.
class VectorBuilder {
 public:
  explicit VectorBuilder(Type type, RowIndex capacity = 0);

  RowIndex size() const { return vector_.size; }
  /// `T` is the slot type of `type.physical()`.
  template <class T>
  void append_slot(T slot) {
    const RowIndex row = add_row();
    vector_.data<T>()[row] = slot;
  }
  void append_string(std::string_view text) { append_slot(heap_->add(text)); }
  void append_null();
  void append(const Value& value);
  /// A row of any vector of this shape.
  void append(const Vector& source, RowIndex row);
  void append_rows(const Vector& source, std::span<const RowIndex> rows);
  /// The rows so far, valid until the next change.
  const Vector& current();
  /// About the memory held.
  size_t bytes() const;
  /// A list's elements, or a struct's field. Append to these first, then call `close_row`.
  VectorBuilder& child(size_t index = 0) { return children_[index]; }
  /// Adds a list of the elements appended since the last row, or a struct of each field's newest row.
  void close_row();
  /// The builder may not be used afterwards.
  MutableVectorPtr finish();

 private:
  RowIndex add_row() {
    if (vector_.size == capacity_) reserve(size_t{capacity_} * 2);
    return vector_.size++;
  }
  void reserve(size_t capacity);

  Vector vector_;
  RowIndex capacity_ = 0;
  RowIndex closed_elements_ = 0;
  std::shared_ptr<StringHeap> heap_;
  std::vector<VectorBuilder> children_;
};

/// A row of any vector.
Value value_at(const Vector& vector, RowIndex row);
VectorPtr vector_of(const Type& type, std::span<const Value> values);
/// A constant vector, null too. A wide decimal that fits is narrow.
VectorPtr constant_of(const Value& value, RowIndex size);
}  // namespace skiff
