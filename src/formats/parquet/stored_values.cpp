#include "formats/parquet/stored_values.h"

#include <algorithm>

#include "errors/spark_error.h"
#include "formats/parquet/byte_cursor.h"

namespace skiff::parquet {
namespace {
/// A few bytes of a delta encoding can claim any number of values. Real pages hold under a million.
constexpr uint64_t kMostDeltaValues = uint64_t{1} << 27;

StoredValues split_plain_byte_arrays(Buffer body, size_t most) {
  const size_t size = body.size();
  most = std::min(most, size / 4);
  StoredValues values{.bytes = std::move(body), .extents = Buffer::of<Extent>(most)};
  const uint8_t* bytes = values.bytes.as();
  auto* extents = values.extents.as<Extent>();
  size_t count = 0;
  for (size_t offset = 4; count < most && offset <= size; ++count) {
    // Each length gives the place of the next, so a cache miss would hold up everything.
    __builtin_prefetch(bytes + std::min(offset + 1024, size));
    const auto length = load_unaligned<uint32_t>(bytes + offset - 4);
    if (length > size - offset) break;
    extents[count] = {.offset = static_cast<uint32_t>(offset), .size = length};
    offset += size_t{length} + 4;
  }
  values.count = count;
  return values;
}

/// Decodes one DELTA_BINARY_PACKED sequence from the front of `body` and removes it.
template <class T>
StoredValues decode_deltas(Buffer& body, size_t most) {
  ByteCursor in(body);
  const uint64_t block_size = in.varint();
  const uint64_t miniblocks = in.varint();
  const uint64_t count = in.varint();
  require(count <= std::min<uint64_t>(most, kMostDeltaValues) && block_size <= UINT32_MAX && miniblocks > 0 &&
              block_size >= miniblocks && block_size / miniblocks % 8 == 0,
          "a delta-encoded page has a bad header");
  const uint64_t miniblock_size = block_size / miniblocks;
  StoredValues values{.bytes = Buffer::of<T>(count), .count = count};
  T* out = values.bytes.as<T>();
  auto value = static_cast<uint64_t>(in.zigzag());
  out[0] = static_cast<T>(value);
  for (uint64_t done = 1; done < count;) {
    const auto least_delta = static_cast<uint64_t>(in.zigzag());
    const uint8_t* widths = in.take(miniblocks);
    for (uint64_t miniblock = 0; miniblock < miniblocks && done < count; ++miniblock) {
      const uint64_t width = widths[miniblock];
      require(width <= 64, "deltas are packed in more than 64 bits");
      const uint64_t part = std::min(miniblock_size, count - done);
      const uint8_t* packed = in.take(((part * width) + 7) / 8);
      in.take(std::min<uint64_t>(in.left(), (miniblock_size * width / 8) - (((part * width) + 7) / 8)));
      const auto mask = static_cast<uint64_t>((static_cast<unsigned __int128>(1) << width) - 1);
      for (uint64_t i = 0, bit = 0; i < part; ++i, bit += width) {
        uint64_t delta = load_unaligned<uint64_t>(packed + (bit / 8)) >> (bit % 8);
        if (width > 56) delta |= uint64_t{packed[(bit / 8) + 8]} << 1 << (63 - (bit % 8));
        value += least_delta + (delta & mask);
        out[done++] = static_cast<T>(value);
      }
    }
  }
  take_front(body, body.size() - in.left());
  return values;
}

StoredValues decode_delta_lengths(Buffer body, size_t most) {
  const StoredValues lengths = decode_deltas<uint32_t>(body, most);
  StoredValues values{
      .bytes = std::move(body), .extents = Buffer::of<Extent>(lengths.count), .count = lengths.count};
  uint64_t offset = 0;
  for (size_t i = 0; i < values.count; ++i) {
    const uint32_t size = lengths.bytes.as<uint32_t>()[i];
    values.extents.as<Extent>()[i] = {.offset = static_cast<uint32_t>(offset), .size = size};
    offset += size;
  }
  require(offset <= values.bytes.size(), "a page's strings are longer than the page");
  return values;
}

/// Each value is a prefix of the one before it and a suffix. The result lies end to end.
StoredValues decode_prefixed(Buffer body, uint32_t fixed_width, size_t most) {
  const StoredValues prefix_sizes = decode_deltas<uint32_t>(body, most);
  StoredValues values = decode_delta_lengths(std::move(body), most);
  require(prefix_sizes.count == values.count, "a page's prefixes and suffixes differ in number");
  const auto* prefixes = prefix_sizes.bytes.as<uint32_t>();
  auto* extents = values.extents.as<Extent>();
  uint64_t total = 0;
  for (uint64_t i = 0, size = 0; i < values.count; ++i) {
    require(prefixes[i] <= size, "a prefix is longer than the value before it");
    size = uint64_t{prefixes[i]} + extents[i].size;
    require(fixed_width == 0 || size == fixed_width, "a value of fixed length has another length");
    total += size;
  }
  require(total <= INT32_MAX, "a page holds more than 2 GiB of strings");
  const Buffer suffixes = std::exchange(values.bytes, Buffer(total));
  uint8_t* out = values.bytes.as();
  for (uint32_t i = 0, previous = 0, offset = 0; i < values.count; ++i) {
    std::memcpy(out + offset, out + previous, prefixes[i]);
    std::memcpy(out + offset + prefixes[i], suffixes.as() + extents[i].offset, extents[i].size);
    extents[i] = {.offset = offset, .size = prefixes[i] + extents[i].size};
    previous = std::exchange(offset, offset + extents[i].size);
  }
  if (fixed_width != 0) values.extents = {};
  return values;
}

template <size_t FixedWidth>
void join_streams(const uint8_t* __restrict in, size_t count, size_t any_width, uint8_t* __restrict out) {
  const size_t width = FixedWidth != 0 ? FixedWidth : any_width;
  for (size_t i = 0; i < count; ++i) {
    for (size_t byte = 0; byte < width; ++byte) out[(i * width) + byte] = in[(byte * count) + i];
  }
}

StoredValues decode_byte_streams(const Buffer& body, size_t width) {
  require(body.size() % width == 0, "a page's byte streams differ in length");
  StoredValues values{.bytes = Buffer(body.size()), .count = body.size() / width};
  auto* join = join_streams<0>;
  if (width == 4) join = join_streams<4>;
  if (width == 8) join = join_streams<8>;
  join(body.as(), values.count, width, values.bytes.as());
  return values;
}
}  // namespace

StoredValues decode_values(Buffer body, PageEncoding encoding, const LeafType& type, size_t most) {
  if (body.size() == 0) return {};
  const bool is_byte_array = type.stored == StoredType::kByteArray;
  switch (encoding) {
    case PageEncoding::kPlain:
      if (is_byte_array) return split_plain_byte_arrays(std::move(body), most);
      return {.bytes = body, .count = std::min(most, body.size() / type.width)};
    case PageEncoding::kDeltaBinaryPacked:
      if (type.stored == StoredType::kInt32) return decode_deltas<uint32_t>(body, most);
      if (type.stored == StoredType::kInt64) return decode_deltas<uint64_t>(body, most);
      break;
    case PageEncoding::kDeltaLengthByteArray:
      if (is_byte_array) return decode_delta_lengths(std::move(body), most);
      break;
    case PageEncoding::kDeltaByteArray:
      if (is_byte_array || type.stored == StoredType::kFixedBytes)
        return decode_prefixed(std::move(body), type.width, most);
      break;
    case PageEncoding::kByteStreamSplit:
      if (!is_byte_array) return decode_byte_streams(body, type.width);
      break;
    default:
      break;
  }
  throw unsupported(str_cat("Parquet encoding ", static_cast<int>(encoding), " for ", type.description));
}
}  // namespace skiff::parquet
