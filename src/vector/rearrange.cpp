#include "vector/rearrange.h"

#include <algorithm>
#include <numeric>
#include <optional>

#include "vector/builder.h"
#include "vector/dense_list.h"
#include "vector/dispatch.h"
#include "vector/simd.h"
#include "vector/string_bytes.h"

namespace skiff {
namespace {
template <class T>
void gather_each(const T* __restrict slots, std::span<const RowIndex> rows, T* __restrict out) {
  for (size_t i = 0; i < rows.size(); ++i) out[i] = slots[rows[i]];
}

void gather_slots(const Vector& flat, std::span<const RowIndex> rows, Vector& out) {
  switch (slot_bytes(flat.physical)) {
    case 1:
      return simd::gather(flat.data<uint8_t>(), rows.data(), rows.size(), out.data<uint8_t>());
    case 2:
      return gather_each(flat.data<uint16_t>(), rows, out.data<uint16_t>());
    case 4:
      return simd::gather(flat.data<uint32_t>(), rows.data(), rows.size(), out.data<uint32_t>());
    case 8:
      return simd::gather(flat.data<uint64_t>(), rows.data(), rows.size(), out.data<uint64_t>());
    case 16:
      return gather_each(flat.data<StringView>(), rows, out.data<StringView>());
    default:
      return;
  }
}

/// The bitmap of `count` rows; absent if all are valid.
template <class IsValid>
Buffer make_validity(size_t count, const IsValid& is_valid) {
  Buffer bitmap(Vector::validity_bytes(count));
  uint64_t missing = 0;
  for (size_t first = 0; first < count; first += 64) {
    uint64_t nulls = 0;
    const size_t size = std::min<size_t>(64, count - first);
    for (size_t bit = 0; bit < size; ++bit) nulls |= static_cast<uint64_t>(!is_valid(first + bit)) << bit;
    bitmap.as<uint64_t>()[first / 64] = ~nulls;
    missing |= nulls;
  }
  return missing != 0 ? bitmap : Buffer();
}

MutableVectorPtr take_flat(const Vector& flat, std::span<const RowIndex> rows) {
  auto out = make_flat(flat.type, static_cast<RowIndex>(rows.size()), flat.physical);
  gather_slots(flat, rows, *out);
  out->magnitude_bits = flat.magnitude_bits;
  out->heap = flat.heap;
  if (flat.validity)
    out->validity = make_validity(rows.size(), [&](size_t i) { return !flat.is_null(rows[i]); });
  out->children = flat.children;
  if (flat.physical == Physical::kStruct) {
    for (VectorPtr& child : out->children) child = take_flat(*child, rows);
  }
  return out;
}

Buffer gather_codes(const Vector& dictionary, std::span<const RowIndex> rows) {
  Buffer codes = Buffer::of<RowIndex>(rows.size());
  simd::gather(dictionary.values.as<RowIndex>(), rows.data(), rows.size(), codes.as<RowIndex>());
  return codes;
}

std::span<const RowIndex> span_of(const Buffer& rows, size_t count) { return {rows.as<RowIndex>(), count}; }

void mask_nulls(Vector& flat, const Buffer& validity) {
  flat.validity = intersect_validity(flat.validity, validity, flat.size);
  if (flat.physical != Physical::kStruct) return;
  for (VectorPtr& child : flat.children) child = with_nulls(child, validity);
}

size_t long_string_bytes(const Vector& vector) {
  const Vector& flat = vector.flat();
  if (!flat.heap) return 0;
  if (vector.is_flat()) return long_bytes({flat.data<StringView>(), flat.size});
  size_t bytes = 0;
  for (RowIndex row = 0; row < vector.size; ++row) {
    const StringView& text = flat.data<StringView>()[vector.flat_row(row)];
    bytes += text.is_inline() ? 0 : text.size();
  }
  return bytes;
}

void copy_strings(Vector& flat) {
  auto heap = std::make_shared<StringHeap>();
  move_bytes_to(*heap, {flat.data<StringView>(), flat.size});
  flat.heap = heap->bytes() > 0 ? std::move(heap) : nullptr;
}

/// The bytes of each value, if they are all alike.
std::optional<size_t> fixed_bytes(const Vector& flat) {
  if (flat.physical == Physical::kList || (flat.physical == Physical::kString && flat.heap))
    return std::nullopt;
  size_t bytes = slot_bytes(flat.physical);
  for (const VectorPtr& field : flat.children) {
    const std::optional<size_t> own = fixed_bytes(*field);
    if (!own) return own;
    bytes += *own;
  }
  return bytes;
}

size_t nested_bytes(const Vector& flat, RowIndex row) {
  size_t bytes = slot_bytes(flat.physical);
  if (flat.physical == Physical::kString) return bytes + flat.data<StringView>()[row].size();
  if (flat.physical == Physical::kStruct) {
    for (const VectorPtr& child : flat.children) bytes += nested_bytes(*child, row);
  } else if (flat.physical == Physical::kList) {
    const ListRange range = flat.data<ListRange>()[row];
    const Vector& child = *flat.children[0];
    if (const auto each = fixed_bytes(child)) return bytes + (range.size * *each);
    for (RowIndex i = 0; i < range.size; ++i) bytes += nested_bytes(child, range.offset + i);
  }
  return bytes;
}
}  // namespace

MutableVectorPtr take(const Vector& vector, std::span<const RowIndex> rows) {
  if (vector.is_flat()) return take_flat(vector, rows);
  const Buffer codes =
      vector.is_constant() ? Buffer::filled(rows.size_bytes(), 0) : gather_codes(vector, rows);
  return take_flat(*vector.base, span_of(codes, rows.size()));
}

MutableVectorPtr take_or_null(const Vector& vector, std::span<const RowIndex> rows) {
  if (vector.size == 0) {
    VectorBuilder builder(vector.type, static_cast<RowIndex>(rows.size()));
    for (size_t i = 0; i < rows.size(); ++i) builder.append_null();
    return builder.finish();
  }
  const Buffer validity = make_validity(rows.size(), [&](size_t i) { return rows[i] != kNoRow; });
  if (!validity) return take(vector, rows);
  const Buffer present = Buffer::of<RowIndex>(rows.size());
  std::ranges::replace_copy(rows, present.as<RowIndex>(), kNoRow, 0);
  auto out = take(vector, span_of(present, rows.size()));
  mask_nulls(*out, validity);
  return out;
}

VectorPtr flatten(const VectorPtr& vector) {
  if (vector->is_flat()) return vector;
  if (vector->is_dictionary()) return take_flat(*vector->base, span_of(vector->values, vector->size));
  return take_flat(*vector->base, span_of(Buffer::filled(vector->size * sizeof(RowIndex), 0), vector->size));
}

VectorPtr flatten_wide(const VectorPtr& vector) {
  VectorPtr flat = flatten(vector);
  if (flat->physical == flat->type.physical()) return flat;
  auto wide = make_flat(flat->type, flat->size);
  std::copy_n(flat->data<int64_t>(), flat->size, wide->data<Int128>());
  wide->validity = flat->validity;
  return wide;
}

VectorPtr select_rows(const VectorPtr& vector, const Selection& rows) {
  if (rows.is_prefix() || vector->is_constant()) return slice_rows(vector, 0, rows.size);
  if (vector->is_flat()) return make_dictionary(vector, rows.rows, rows.size);
  return make_dictionary(vector->base, gather_codes(*vector, span_of(rows.rows, rows.size)), rows.size);
}

Batch select_rows(const Batch& batch, const Selection& rows) {
  Batch out{{}, rows.size, batch.partition};
  out.columns.reserve(batch.columns.size());
  const Vector* previous = nullptr;
  for (const VectorPtr& column : batch.columns) {
    // Columns that went through the same filter or join share their codes, and go on sharing them.
    const bool shares_codes = previous != nullptr && previous->is_dictionary() && column->is_dictionary() &&
                              previous->values.as() == column->values.as();
    out.columns.push_back(shares_codes ? make_dictionary(column->base, out.columns.back()->values, rows.size)
                                       : select_rows(column, rows));
    previous = column.get();
  }
  return out;
}

VectorPtr slice_rows(const VectorPtr& vector, RowIndex offset, RowIndex size) {
  if (size == vector->size) return vector;
  auto out = std::make_shared<Vector>(*vector);
  out->size = size;
  out->reused = false;
  if (vector->is_constant()) return out;
  const size_t bytes = vector->is_flat() ? slot_bytes(vector->physical) : sizeof(RowIndex);
  out->values = vector->values.slice(offset * bytes, size * bytes);
  if (vector->validity) {
    out->validity =
        make_validity(size, [&](size_t i) { return !vector->is_null(offset + static_cast<RowIndex>(i)); });
  }
  if (vector->physical == Physical::kStruct) {
    for (VectorPtr& child : out->children) child = slice_rows(child, offset, size);
  }
  return out;
}

Batch slice_rows(const Batch& batch, RowIndex offset, RowIndex size) {
  Batch out{{}, size, batch.partition};
  for (const VectorPtr& column : batch.columns)
    out.columns.push_back(column ? slice_rows(column, offset, size) : nullptr);
  return out;
}

VectorPtr concatenate(const Type& type, std::span<const VectorPtr> parts) {
  size_t rows = 0;
  for (const VectorPtr& part : parts) rows += part->size;
  if (rows >= kNoRow)
    throw unsupported("more than 4 billion rows in one join build, sort or window partition");
  if (parts.size() == 1) return with_type(flatten(parts[0]), type);
  if (parts.empty()) return VectorBuilder(type).finish();

  const bool same_width =
      std::ranges::all_of(parts, [&](const VectorPtr& part) { return part->physical == parts[0]->physical; });
  auto out = make_flat(type, static_cast<RowIndex>(rows), same_width ? parts[0]->physical : type.physical());
  auto heap = std::make_shared<StringHeap>();
  const size_t bytes = slot_bytes(out->physical);
  const bool is_list = out->physical == Physical::kList;
  std::vector<std::vector<VectorPtr>> field_parts(is_list ? 1 : type.fields().size());
  RowIndex next = 0;
  RowIndex elements = 0;
  for (const VectorPtr& part : parts) {
    VectorPtr flat = same_width ? flatten(part) : flatten_wide(part);
    if (is_list) flat = DenseList(flat).list;
    std::memcpy(out->data<uint8_t>() + (next * bytes), flat->values.as(), flat->size * bytes);
    if (is_list) {
      for (ListRange& range : std::span(out->data<ListRange>() + next, flat->size)) range.offset += elements;
      elements += flat->children[0]->size;
    }
    for (RowIndex row = 0; flat->validity && row < flat->size; ++row) {
      if (flat->is_null(row)) out->set_null(next + row);
    }
    for (size_t i = 0; i < field_parts.size(); ++i) field_parts[i].push_back(flat->children[i]);
    heap->hold(flat->heap);
    next += flat->size;
  }
  for (size_t i = 0; i < field_parts.size(); ++i)
    out->children.push_back(concatenate(is_list ? type.element() : type.fields()[i].type, field_parts[i]));
  if (out->physical == Physical::kString) out->heap = std::move(heap);
  return out;
}

VectorPtr compact(const VectorPtr& vector) {
  if (vector->is_dictionary() && vector->base->reused && vector->base->size <= vector->size) return vector;
  if (vector->physical == Physical::kList) {
    const auto lists = std::make_shared<Vector>(*DenseList(vector).list);
    lists->children[0] = compact(lists->children[0]);
    return lists;
  }
  // Shared slots are copied, since they may be a slice of a much larger buffer.
  const bool copies_slots = vector->is_flat() && (!vector->values.unique() || vector->heap);
  auto out = std::make_shared<Vector>(*flatten(vector));
  out->reused = false;
  if (copies_slots) {
    out->values = Buffer(vector->size * slot_bytes(vector->physical));
    std::memcpy(out->values.as(), vector->values.as(), out->values.size());
  }
  if (out->heap) copy_strings(*out);
  for (VectorPtr& field : out->children) field = compact(field);
  return out;
}

size_t byte_size(const Vector& vector) {
  if (vector.type.is_nested()) {
    if (const auto each = fixed_bytes(vector.flat())) return vector.size * *each;
    size_t bytes = 0;
    if (vector.physical == Physical::kStruct && vector.is_flat()) {
      for (const VectorPtr& field : vector.children) bytes += byte_size(*field);
      return bytes;
    }
    for (RowIndex row = 0; row < vector.size; ++row)
      bytes += nested_bytes(vector.flat(), vector.flat_row(row));
    return bytes;
  }
  return (vector.size * slot_bytes(vector.physical)) + long_string_bytes(vector);
}

size_t byte_size(const Batch& batch) {
  size_t bytes = 0;
  for (const VectorPtr& column : batch.columns) bytes += byte_size(*column);
  return bytes;
}

VectorPtr with_type(const VectorPtr& vector, const Type& type) {
  if (vector->type == type) return vector;
  auto out = std::make_shared<Vector>(*vector);
  out->type = type;
  if (out->base) out->base = with_type(out->base, type);
  for (size_t i = 0; i < out->children.size(); ++i) {
    out->children[i] = with_type(out->children[i],
                                 out->physical == Physical::kList ? type.element() : type.fields()[i].type);
  }
  return out;
}

Buffer intersect_validity(const Buffer& left, const Buffer& right, RowIndex rows) {
  if (!left || !right) return left ? left : right;
  Buffer both(Vector::validity_bytes(rows));
  for (size_t word = 0; word < both.size() / 8; ++word) {
    both.as<uint64_t>()[word] = left.as<uint64_t>()[word] & right.as<uint64_t>()[word];
  }
  return both;
}

VectorPtr with_nulls(const VectorPtr& flat, const Buffer& validity) {
  if (!validity) return flat;
  auto out = std::make_shared<Vector>(*flat);
  mask_nulls(*out, validity);
  return out;
}
}  // namespace skiff
