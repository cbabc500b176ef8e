#include "vector/builder.h"

#include <algorithm>

#include "vector/dispatch.h"
#include "vector/string_bytes.h"

namespace skiff {
VectorBuilder::VectorBuilder(Type type, RowIndex capacity) {
  vector_.type = std::move(type);
  vector_.physical = vector_.type.physical();
  reserve(capacity);
  if (vector_.physical == Physical::kString) heap_ = std::make_shared<StringHeap>();
  if (vector_.physical == Physical::kList) children_.emplace_back(vector_.type.element(), capacity);
  if (vector_.physical == Physical::kStruct) {
    for (const Field& field : vector_.type.fields()) children_.emplace_back(field.type, capacity);
  }
}

void VectorBuilder::reserve(size_t capacity) {
  if (capacity > (size_t{1} << 31)) throw unsupported("more than 2 billion values in one vector");
  capacity_ = static_cast<RowIndex>(std::max<size_t>(capacity, 4));
  const auto grow = [](Buffer& buffer, Buffer larger) {
    if (buffer) std::memcpy(larger.as(), buffer.as(), buffer.size());
    buffer = std::move(larger);
  };
  grow(vector_.values, Buffer(capacity_ * slot_bytes(vector_.physical)));
  if (vector_.validity) grow(vector_.validity, Buffer::filled(Vector::validity_bytes(capacity_), 0xff));
}

void VectorBuilder::append_null() {
  const RowIndex row = add_row();
  const size_t bytes = slot_bytes(vector_.physical);
  std::memset(vector_.data<uint8_t>() + (row * bytes), 0, bytes);
  if (!vector_.validity) vector_.validity = Buffer::filled(Vector::validity_bytes(capacity_), 0xff);
  vector_.set_null(row);
  if (vector_.physical == Physical::kList) closed_elements_ = children_[0].size();
  if (vector_.physical == Physical::kStruct) {
    for (VectorBuilder& field : children_) field.append_null();
  }
}

void VectorBuilder::append(const Value& value) {
  if (value.is_null()) return append_null();
  if (vector_.physical == Physical::kString) return append_string(value.bytes());
  if (is_scalar(vector_.physical)) {
    return dispatch_number(vector_.physical, [&]<class T>() {
      append_slot(std::is_floating_point_v<T> ? static_cast<T>(value.real())
                                              : static_cast<T>(value.integer()));
    });
  }
  for (size_t i = 0; i < value.items().size(); ++i) {
    children_[vector_.physical == Physical::kList ? 0 : i].append(value.items()[i]);
  }
  close_row();
}

void VectorBuilder::append(const Vector& source, RowIndex row) {
  const Vector& flat = source.flat();
  row = source.flat_row(row);
  if (flat.is_null(row)) return append_null();
  if (flat.physical != vector_.physical) return append_slot<Int128>(flat.data<int64_t>()[row]);
  if (flat.physical == Physical::kString) return append_string(flat.data<StringView>()[row].view());
  if (is_scalar(flat.physical)) {
    return dispatch_number(flat.physical, [&]<class T>() { append_slot(flat.data<T>()[row]); });
  }
  if (flat.physical == Physical::kList) {
    const ListRange range = flat.data<ListRange>()[row];
    for (RowIndex i = 0; i < range.size; ++i) children_[0].append(*flat.children[0], range.offset + i);
  } else {
    for (size_t i = 0; i < children_.size(); ++i) children_[i].append(*flat.children[i], row);
  }
  close_row();
}

void VectorBuilder::append_rows(const Vector& source, std::span<const RowIndex> rows) {
  constexpr size_t kFewRows = 4;
  if (rows.size() < kFewRows || source.physical == Physical::kList) {
    for (const RowIndex row : rows) append(source, row);
    return;
  }
  const Vector& flat = source.flat();
  const Buffer codes = source.is_flat() ? Buffer() : Buffer::of<RowIndex>(rows.size());
  if (codes) {
    std::ranges::transform(rows, codes.as<RowIndex>(), [&](RowIndex row) { return source.flat_row(row); });
    rows = {codes.as<RowIndex>(), rows.size()};
  }
  const RowIndex first = vector_.size;
  if (first + rows.size() > capacity_) reserve(std::max(size_t{capacity_} * 2, first + rows.size()));
  if (flat.physical == Physical::kStruct) {
    for (size_t i = 0; i < children_.size(); ++i) children_[i].append_rows(*flat.children[i], rows);
  } else if (flat.physical != vector_.physical) {
    std::ranges::transform(rows, vector_.data<Int128>() + first,
                           [&](RowIndex row) { return flat.data<int64_t>()[row]; });
  } else {
    dispatch_scalar(flat.physical, [&]<class T>() {
      std::ranges::transform(rows, vector_.data<T>() + first,
                             [slots = flat.data<T>()](RowIndex row) { return slots[row]; });
    });
  }
  vector_.size += static_cast<RowIndex>(rows.size());
  const size_t bytes = slot_bytes(vector_.physical);
  for (RowIndex i = 0; flat.validity && i < rows.size(); ++i) {
    if (!flat.is_null(rows[i])) continue;
    if (!vector_.validity) vector_.validity = Buffer::filled(Vector::validity_bytes(capacity_), 0xff);
    vector_.set_null(first + i);
    std::memset(vector_.data<uint8_t>() + ((first + i) * bytes), 0, bytes);
  }
  if (heap_) move_bytes_to(*heap_, {vector_.data<StringView>() + first, rows.size()});
}

const Vector& VectorBuilder::current() {
  vector_.heap = heap_;
  vector_.children.clear();
  for (VectorBuilder& child : children_) vector_.children.emplace_back(VectorPtr(), &child.current());
  return vector_;
}

size_t VectorBuilder::bytes() const {
  size_t bytes = vector_.values.size() + (heap_ ? heap_->bytes() : 0);
  for (const VectorBuilder& child : children_) bytes += child.bytes();
  return bytes;
}

void VectorBuilder::close_row() {
  if (vector_.physical == Physical::kStruct) {
    add_row();
    return;
  }
  const RowIndex end = children_[0].size();
  append_slot(ListRange{closed_elements_, end - closed_elements_});
  closed_elements_ = end;
}

MutableVectorPtr VectorBuilder::finish() {
  vector_.children.clear();
  for (VectorBuilder& child : children_) vector_.children.push_back(child.finish());
  vector_.heap = std::move(heap_);
  return std::make_shared<Vector>(std::move(vector_));
}

Value value_at(const Vector& vector, RowIndex row) {
  const Vector& flat = vector.flat();
  row = vector.flat_row(row);
  if (flat.is_null(row)) return Value(vector.type);
  if (flat.physical == Physical::kString) {
    return Value::of_bytes(vector.type, std::string(flat.data<StringView>()[row].view()));
  }
  if (is_scalar(flat.physical)) {
    return dispatch_number(flat.physical, [&]<class T>() {
      if constexpr (std::is_floating_point_v<T>) {
        return Value::of_real(vector.type, flat.data<T>()[row]);
      } else {
        return Value::of_integer(vector.type, flat.data<T>()[row]);
      }
    });
  }
  std::vector<Value> items;
  if (flat.physical == Physical::kList) {
    const ListRange range = flat.data<ListRange>()[row];
    for (RowIndex i = 0; i < range.size; ++i) items.push_back(value_at(*flat.children[0], range.offset + i));
  } else {
    for (const VectorPtr& field : flat.children) items.push_back(value_at(*field, row));
  }
  return Value::of_items(vector.type, std::move(items));
}

VectorPtr vector_of(const Type& type, std::span<const Value> values) {
  VectorBuilder builder(type, static_cast<RowIndex>(values.size()));
  for (const Value& value : values) builder.append(value);
  return builder.finish();
}

VectorPtr constant_of(const Value& value, RowIndex size) {
  const bool narrow = value.type().is(TypeId::kDecimal) && value.integer() == value.as_long();
  if (!narrow) return make_constant(vector_of(value.type(), {&value, 1}), size);
  auto single = make_flat(value.type(), 1, Physical::kInt64);
  single->data<int64_t>()[0] = value.as_long();
  if (value.is_null()) single->set_null(0);
  return make_constant(std::move(single), size);
}
}  // namespace skiff
