#include "formats/parquet/slot_writer.h"

#include <bit>

#include "formats/parquet/byte_cursor.h"
#include "vector/dispatch.h"

namespace skiff::parquet {
namespace {
// Plain loads: the processors' gather instructions are no faster, and far slower on some.
template <size_t Bytes, class Position>
void gather_fixed(const uint8_t* __restrict in, size_t width, size_t count, Position position,
                  uint8_t* __restrict out) {
#pragma GCC unroll 4
  for (size_t i = 0; i < count; ++i)
    std::memcpy(out + (i * width), in + (position(i) * width), Bytes != 0 ? Bytes : width);
}

template <class T>
uint8_t magnitude_of(const T* values, size_t count) {
  // Bit i of this is set where bits i and i - 1 differ, so the highest is just above the magnitude.
  using Bits = std::make_unsigned_t<T>;
  Bits changes = 2;
  for (size_t i = 0; i < count; ++i)
    changes |= static_cast<Bits>(values[i]) ^ (static_cast<Bits>(values[i]) << 1);
  return static_cast<uint8_t>(std::bit_width(changes) - 1);
}
}  // namespace

SlotWriter::SlotWriter(const ColumnPlan& leaf, size_t capacity)
    : leaf_(&leaf.node->type),
      conversion_(&leaf.conversion),
      vector_(make_flat(leaf.type, capacity)),
      slot_bytes_(slot_bytes(vector_->physical)) {
  if (vector_->physical == Physical::kString) vector_->heap = heap_ = std::make_shared<StringHeap>();
}

void SlotWriter::reserve(size_t capacity) {
  const Buffer old = std::exchange(vector_->values, Buffer(capacity * slot_bytes_));
  std::memcpy(vector_->values.as(), old.as(), written_ * slot_bytes_);
}

template <class Position>
void SlotWriter::write(const StoredValues& values, size_t count, Position position) {
  const size_t width = leaf_->width;
  const bool as_views = width == 0 || heap_;
  const Buffer staging =
      conversion_->apply ? Buffer(count * (as_views ? sizeof(StringView) : width)) : Buffer();
  uint8_t* out = staging ? staging.as() : next_slot();
  const uint8_t* in = values.bytes.as();
  if (as_views) {
    auto* views = reinterpret_cast<StringView*>(out);
    const auto* text = values.bytes.as<char>();
    if (width == 0) {
      const auto* extents = values.extents.as<Extent>();
      for (size_t i = 0; i < count; ++i) {
        const Extent extent = extents[position(i)];
        views[i] = StringView::padded(text + extent.offset, extent.size);
      }
    } else {
      for (size_t i = 0; i < count; ++i)
        views[i] = StringView::padded(text + (position(i) * width), leaf_->width);
    }
    if (heap_) heap_->hold(values.bytes);
  } else if (width == 8) {
    gather_fixed<8>(in, 8, count, position, out);
  } else if (width == 4) {
    gather_fixed<4>(in, 4, count, position, out);
  } else if (width <= 16) {
    gather_fixed<16>(in, width, count, position, out);  // The excess is overwritten, or lands in padding.
  } else {
    gather_fixed<0>(in, width, count, position, out);
  }
  if (staging) conversion_->apply(out, count, next_slot());
  written_ += count;
}

void SlotWriter::gather(const StoredValues& values, std::span<const uint32_t> positions, uint32_t shift) {
  write(values, positions.size(),
        [at = positions.data(), shift](size_t i) -> size_t { return at[i] + shift; });
}

void SlotWriter::copy(const StoredValues& values, size_t first, size_t count) {
  if (count == 0) return;
  if (leaf_->width == 0 || heap_) {
    write(values, count, [first](size_t i) { return first + i; });
    return;
  }
  const uint8_t* in = values.bytes.as() + (first * leaf_->width);
  if (conversion_->apply) {
    conversion_->apply(in, count, next_slot());
  } else {
    std::memcpy(next_slot(), in, count * slot_bytes_);
  }
  written_ += count;
}

MutableVectorPtr SlotWriter::finish(RowIndex size, Buffer validity) {
  vector_->size = size;
  if (written_ < vector_->size) {
    dispatch_scalar(vector_->physical, [&]<class T>() {
      spread_over_rows(vector_->data<T>(), written_, vector_->size, validity, T{});
    });
    vector_->validity = std::move(validity);
  }
  return std::move(vector_);
}

void measure_magnitude(Vector& vector) {
  if (vector.physical == Physical::kInt64)
    vector.magnitude_bits = magnitude_of(vector.data<int64_t>(), vector.size);
  if (vector.physical == Physical::kInt32)
    vector.magnitude_bits = magnitude_of(vector.data<int32_t>(), vector.size);
}
}  // namespace skiff::parquet
