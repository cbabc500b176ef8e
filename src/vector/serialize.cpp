#include "vector/serialize.h"

#include <arrow/util/compression.h>

#include <algorithm>
#include <bit>

#include "vector/arrow_status.h"
#include "vector/dispatch.h"
#include "vector/rearrange.h"
#include "vector/string_bytes.h"

// Integers are written as their distance from the least, in as few bytes as the greatest needs. That is
// several times faster than LZ4, which is kept for text.
namespace skiff {
namespace {
constexpr size_t kHeaderBytes = 96;  ///< More than any vector's small fields take.
constexpr size_t kLongestCompressed = size_t{1} << 30;
constexpr size_t kShortestCompressed = 256;

arrow::util::Codec& lz4() {
  static const auto codec = check_arrow(arrow::util::Codec::Create(arrow::Compression::LZ4));
  return *codec;
}

size_t text_bytes(const Vector& flat) {
  size_t bytes = 0;
  for (const StringView& text : std::span(flat.data<StringView>(), flat.size)) bytes += text.size();
  return bytes;
}

size_t most_bytes(const Vector& flat) {
  size_t bytes = kHeaderBytes + Vector::validity_bytes(flat.size) + (flat.size * slot_bytes(flat.physical));
  if (flat.physical == Physical::kString) bytes += (text_bytes(flat) / 128 + 1) * 129;
  for (const VectorPtr& child : flat.children) bytes += most_bytes(*child);
  return bytes;
}

/// Writes into a Buffer that has room.
class Writer {
 public:
  explicit Writer(uint8_t* start) : next_(start) {}

  uint8_t* next() const { return next_; }
  template <class T>
  void put(T value) {
    put_bytes(&value, sizeof(T));
  }

  void put_vector(const Vector& flat) {
    put(flat.size);
    put(flat.physical);
    put(static_cast<bool>(flat.validity));
    if (flat.validity) put_bytes(flat.validity.as(), Vector::validity_bytes(flat.size));
    if (is_integer(flat.physical)) {
      dispatch_integer(flat.physical, [&]<class T>() { put_slots(flat.data<T>(), flat.size); });
    } else if (flat.physical == Physical::kString) {
      put_strings(flat);
    } else if (flat.physical == Physical::kList) {
      const auto* ranges = flat.data<ListRange>();
      put_integers(flat.size, [ranges](size_t i) { return ranges[i].offset; });
      put_integers(flat.size, [ranges](size_t i) { return ranges[i].size; });
    } else if (flat.physical != Physical::kStruct) {
      put_bytes(flat.values.as(), flat.size * slot_bytes(flat.physical));
    }
    for (const VectorPtr& child : flat.children) put_vector(*child);
  }

 private:
  void put_bytes(const void* data, size_t size) {
    std::memcpy(next_, data, size);
    next_ += size;
  }

  template <class ValueOf>
  void put_integers(size_t count, const ValueOf& value_of) {
    auto least = count > 0 ? value_of(0) : 0;
    auto greatest = least;
    for (size_t i = 0; i < count; ++i) {
      least = std::min<decltype(least)>(least, value_of(i));
      greatest = std::max<decltype(least)>(greatest, value_of(i));
    }
    const auto base = static_cast<uint64_t>(least);
    const auto width = static_cast<uint8_t>((std::bit_width(static_cast<uint64_t>(greatest) - base) + 7) / 8);
    put(base);
    put(width);
    uint8_t* out = next_;
    for (size_t i = 0; i < count; ++i, out += width) {
      const uint64_t distance = static_cast<uint64_t>(value_of(i)) - base;
      std::memcpy(out, &distance, sizeof(distance));
    }
    next_ = out;
  }

  template <class T>
  void put_slots(const T* slots, size_t count) {
    if constexpr (std::is_same_v<T, Int128>) {
      put_integers(count, [slots](size_t i) { return static_cast<int64_t>(slots[i]); });
      put_integers(count, [slots](size_t i) { return static_cast<int64_t>(slots[i] >> 64); });
    } else {
      put_integers(count, [slots](size_t i) { return slots[i]; });
    }
  }

  void put_strings(const Vector& flat) {
    const std::span views(flat.data<StringView>(), flat.size);
    put_integers(views.size(), [views](size_t i) { return views[i].size(); });
    const Buffer text(text_bytes(flat));
    char* out = text.as<char>();
    for (const StringView& view : views)
      copy_padded(std::exchange(out, out + view.size()), view.data(), view.size());
    put(text.size());
    size_t stored = text.size();
    if (stored >= kShortestCompressed && stored <= kLongestCompressed) {
      const auto size = static_cast<int64_t>(stored);
      stored = static_cast<size_t>(check_arrow(
          lz4().Compress(size, text.as(), lz4().MaxCompressedLen(size, nullptr), next_ + sizeof(stored))));
    }
    put(std::min(stored, text.size()));
    if (stored >= text.size()) return put_bytes(text.as(), text.size());
    next_ += stored;
  }

  uint8_t* next_;
};

class Reader {
 public:
  explicit Reader(const uint8_t* start) : next_(start) {}

  void skip(size_t bytes) { next_ += bytes; }
  template <class T>
  T get() {
    T value;
    std::memcpy(&value, std::exchange(next_, next_ + sizeof(T)), sizeof(T));
    return value;
  }

  VectorPtr get_vector(const Type& type) {
    const auto size = get<RowIndex>();
    const MutableVectorPtr flat = make_flat(type, size, get<Physical>());
    if (get<bool>()) get_bytes(flat->validity = Buffer(Vector::validity_bytes(size)));
    if (is_integer(flat->physical)) {
      dispatch_integer(flat->physical, [&]<class T>() { get_slots(flat->data<T>(), size); });
    } else if (flat->physical == Physical::kString) {
      get_strings(*flat);
    } else if (flat->physical == Physical::kList) {
      auto* ranges = flat->data<ListRange>();
      get_integers(size,
                   [ranges](size_t i, uint64_t value) { ranges[i].offset = static_cast<RowIndex>(value); });
      get_integers(size,
                   [ranges](size_t i, uint64_t value) { ranges[i].size = static_cast<RowIndex>(value); });
      flat->children.push_back(get_vector(type.element()));
    } else if (flat->physical == Physical::kStruct) {
      for (const Field& field : type.fields()) flat->children.push_back(get_vector(field.type));
    } else {
      get_bytes(flat->values);
    }
    return flat;
  }

 private:
  void get_bytes(const Buffer& out) {
    std::memcpy(out.as(), std::exchange(next_, next_ + out.size()), out.size());
  }

  template <class Set>
  void get_integers(size_t count, const Set& set) {
    const auto base = get<uint64_t>();
    const auto width = get<uint8_t>();
    const uint64_t mask = width == 8 ? ~uint64_t{0} : (uint64_t{1} << (width * 8)) - 1;
    const uint8_t* in = next_;
    for (size_t i = 0; i < count; ++i, in += width) {
      uint64_t distance;
      std::memcpy(&distance, in, sizeof(distance));
      set(i, base + (distance & mask));
    }
    next_ = in;
  }

  template <class T>
  void get_slots(T* slots, size_t count) {
    get_integers(count, [slots](size_t i, uint64_t value) { slots[i] = static_cast<T>(value); });
    if constexpr (std::is_same_v<T, Int128>) {
      get_integers(
          count, [slots](size_t i, uint64_t high) { slots[i] |= static_cast<Int128>(UInt128{high} << 64); });
    }
  }

  void get_strings(Vector& flat) {
    const Buffer sizes = Buffer::of<uint32_t>(flat.size);
    get_slots(sizes.as<uint32_t>(), flat.size);
    const Buffer text(get<size_t>());
    if (const auto stored = get<size_t>(); stored == text.size()) {
      get_bytes(text);
    } else {
      check_arrow(lz4().Decompress(static_cast<int64_t>(stored), std::exchange(next_, next_ + stored),
                                   static_cast<int64_t>(text.size()), text.as()));
    }
    const char* in = text.as<char>();
    auto* views = flat.data<StringView>();
    uint32_t longest = 0;
    for (const uint32_t size : std::span(sizes.as<uint32_t>(), flat.size)) {
      *views++ = StringView::padded(std::exchange(in, in + size), size);
      longest = std::max(longest, size);
    }
    if (longest <= StringView::kInlineSize) return;
    auto heap = std::make_shared<StringHeap>();
    heap->hold(text);
    flat.heap = std::move(heap);
  }

  const uint8_t* next_;
};
}  // namespace

Buffer serialize(std::span<const VectorPtr> vectors) {
  std::vector<VectorPtr> flats;
  size_t most = 0;
  for (const VectorPtr& vector : vectors) most += most_bytes(*flats.emplace_back(flatten(vector)));
  const Buffer bytes(most);
  uint8_t* next = bytes.as();
  for (const VectorPtr& flat : flats) {
    Writer body(next + sizeof(size_t));
    body.put_vector(*flat);
    Writer(next).put(static_cast<size_t>(body.next() - next) - sizeof(size_t));
    next = body.next();
  }
  return bytes.slice(0, static_cast<size_t>(next - bytes.as()));
}

std::vector<VectorPtr> deserialize(std::span<const Type> types, const Buffer& bytes,
                                   const std::vector<bool>& wanted) {
  std::vector<VectorPtr> vectors(types.size());
  Reader reader(bytes.as());
  for (size_t i = 0; i < types.size(); ++i) {
    const auto size = reader.get<size_t>();
    if (wanted.empty() || (i < wanted.size() && wanted[i])) {
      vectors[i] = reader.get_vector(types[i]);
    } else {
      reader.skip(size);
    }
  }
  return vectors;
}
}  // namespace skiff
