#include "formats/parquet/leaf_encoder.h"

#include <bit>
#include <cmath>
#include <numeric>

#include "errors/function_ref.h"
#include "formats/parquet/byte_cursor.h"
#include "formats/parquet/page_header.h"
#include "formats/parquet/rle_encoder.h"
#include "formats/parquet/value_dictionary.h"
#include "types/calendar.h"
#include "vector/dispatch.h"

namespace skiff::parquet {
namespace {
constexpr size_t kPageValues = 20'000;
constexpr size_t kPageBytes = 1 << 20;
constexpr size_t kDictionaryBytes = 1 << 20;
/// A dictionary is given up if, after this many values, three in four have been new.
constexpr size_t kDictionaryTrialValues = 8192;
constexpr size_t kLongestBoundBytes = 4096;

// `T` is the value as it is stored, except that a real number is its bits, an INT96 is microseconds, and a
// decimal of fixed length is an Int128.
template <class T>
void load_values(const Vector& flat, std::span<const RowIndex> rows, const LeafType& type, T* out) {
  const auto load = [&]<class Slot>() {
    const Slot* slots = flat.data<Slot>();
    for (size_t i = 0; i < rows.size(); ++i) out[i] = static_cast<T>(slots[rows[i]]);
  };
  if constexpr (std::is_same_v<T, StringView>) {
    load.template operator()<T>();
  } else if (!is_integer(flat.physical)) {
    load.template operator()<T>();
  } else {
    dispatch_integer(flat.physical, load);
    if (type.annotation == Annotation::kTime ||
        (type.annotation == Annotation::kTimestamp && type.precision == 3)) {
      for (size_t i = 0; i < rows.size(); ++i)
        out[i] = static_cast<T>(floor_div(static_cast<int64_t>(out[i]), 1000));
    }
  }
}

template <class T>
size_t plain_bytes(std::span<const T> values, const LeafType& type) {
  size_t bytes = values.size() * (type.width == 0 ? 4 : type.width);
  if constexpr (std::is_same_v<T, StringView>) {
    for (const StringView& value : values) bytes += value.size();
  }
  return bytes;
}

template <class T>
void write_plain(std::span<const T> values, const LeafType& type, ByteSink& sink) {
  if constexpr (std::is_same_v<T, int8_t>) {
    uint8_t* out = sink.extend((values.size() + 7) / 8);
    std::fill_n(out, (values.size() + 7) / 8, 0);
    for (size_t i = 0; i < values.size(); ++i) out[i / 8] |= values[i] << (i % 8);
  } else if constexpr (std::is_same_v<T, StringView>) {
    uint8_t* out = sink.extend(plain_bytes(values, type));
    for (const StringView& value : values) {
      const uint32_t size = value.size();
      if (value.is_inline()) {
        std::memcpy(out, &value, sizeof value);  // Such a view is laid out as the format wants.
      } else {
        std::memcpy(out, &size, 4);
        // Both sides lie in Buffers, which are padded.
        size <= 32 ? std::memcpy(out + 4, value.data(), 32) : std::memcpy(out + 4, value.data(), size);
      }
      out += size_t{size} + 4;
    }
  } else if constexpr (std::is_same_v<T, Int128>) {
    for (const Int128 value : values) {
      const UInt128 big_endian = std::byteswap(static_cast<UInt128>(value) << (128 - (8 * type.width)));
      std::memcpy(sink.extend(type.width), &big_endian, sizeof big_endian);
    }
  } else if (type.stored == StoredType::kInt96) {
    for (const int64_t micros : values) {
      sink.put<int64_t>(floor_mod(micros, kMicrosPerDay) * 1000);
      sink.put(static_cast<int32_t>(floor_div(micros, kMicrosPerDay) + kJulianDayOf1970));
    }
  } else {
    sink.append({reinterpret_cast<const uint8_t*>(values.data()), values.size_bytes()});
  }
}

template <class Real, class T>
std::optional<std::pair<T, T>> find_real_bounds(std::span<const T> values) {
  Real least = INFINITY;
  Real greatest = -INFINITY;
  for (const T bits : values) {
    const auto value = std::bit_cast<Real>(bits);
    if (std::isnan(value)) return std::nullopt;
    least = std::min(least, value);
    greatest = std::max(greatest, value);
  }
  // The format wants a zero bound to cover both zeros.
  return std::pair(std::bit_cast<T>(least == 0 ? -Real{0} : least),
                   std::bit_cast<T>(greatest == 0 ? Real{0} : greatest));
}

/// The first eight bytes mostly show that a string lies between the bounds so far.
std::pair<StringView, StringView> find_string_bounds(std::span<const StringView> values) {
  const auto start_of = [](const StringView& value) {
    // A short string is padded with zeros.
    return std::byteswap(load_unaligned<uint64_t>(reinterpret_cast<const uint8_t*>(value.data())));
  };
  std::pair bounds(values[0], values[0]);
  uint64_t least = start_of(values[0]);
  uint64_t greatest = least;
  for (const StringView& value : values) {
    const uint64_t start = start_of(value);
    if (start <= least && value < bounds.first) std::tie(bounds.first, least) = std::pair(value, start);
    if (start >= greatest && value > bounds.second)
      std::tie(bounds.second, greatest) = std::pair(value, start);
  }
  return bounds;
}

template <class T>
std::optional<std::pair<T, T>> find_bounds(std::span<const T> values, StoredType stored) {
  if (values.empty() || stored == StoredType::kInt96) return std::nullopt;
  if constexpr (std::is_same_v<T, int32_t>) {
    if (stored == StoredType::kFloat) return find_real_bounds<float>(values);
  } else if constexpr (std::is_same_v<T, int64_t>) {
    if (stored == StoredType::kDouble) return find_real_bounds<double>(values);
  } else if constexpr (std::is_same_v<T, StringView>) {
    return find_string_bounds(values);
  }
  std::pair bounds(values[0], values[0]);
  for (const T& value : values) bounds = {std::min(bounds.first, value), std::max(bounds.second, value)};
  return bounds;
}

template <class T>
void note_bounds(std::span<const T> values, const LeafType& type, StoredStatistics& statistics) {
  const auto bounds = find_bounds(values, type.stored);
  if (!bounds) return;
  const auto encode = [&](const T& value) {
    ByteSink sink;
    write_plain<T>({&value, 1}, type, sink);
    const auto bytes = sink.bytes().subspan(type.width == 0 ? 4 : 0);
    return std::string(bytes.begin(), bytes.end());
  };
  std::string least = encode(bounds->first);
  std::string greatest = encode(bounds->second);
  if (least.size() + greatest.size() > kLongestBoundBytes) return;
  statistics.min = std::move(least);
  statistics.max = std::move(greatest);
}

/// Sets a code for each value. False if a dictionary does not pay.
template <class T>
bool build_dictionary(const ShreddedLeaf& leaf, const LeafType& type, ValueDictionary<T>& dictionary,
                      uint32_t* codes) {
  constexpr uint32_t kUnseen = UINT32_MAX;
  const Vector* base = nullptr;
  std::vector<uint32_t> base_codes;
  size_t done = 0;
  size_t bytes = 0;
  for (const auto& [flat, rows] : leaf.pieces) {
    const size_t known = dictionary.entries().size();
    if (flat->reused) {
      if (std::exchange(base, flat) != flat) base_codes.assign(flat->size, kUnseen);
      for (const RowIndex& row : rows) {
        if (base_codes[row] == kUnseen) {
          T value;
          load_values(*flat, {&row, 1}, type, &value);
          base_codes[row] = dictionary.code_of(value);
        }
        codes[done++] = base_codes[row];
      }
    } else {
      const Buffer values = Buffer::of<T>(rows.size());
      load_values(*flat, rows, type, values.as<T>());
      for (size_t i = 0; i < rows.size(); ++i) codes[done++] = dictionary.code_of(values.as<T>()[i]);
    }
    bytes += plain_bytes(dictionary.entries().subspan(known), type);
    const bool mostly_new = dictionary.entries().size() * 4 > done * 3;
    // Draws from as many distinct values as there are rows would have repeated more often by now.
    if (done * 8 >= leaf.values && (done - dictionary.entries().size()) * 4 * leaf.values < done * done)
      return false;
    if (bytes > kDictionaryBytes || (mostly_new && done >= std::min(kDictionaryTrialValues, leaf.values)))
      return false;
  }
  return done > 0;
}

/// Cuts a leaf into pages, and compresses and writes them.
class PageWriter {
 public:
  PageWriter(const ShreddedLeaf& leaf, Codec* codec, ByteSink& out)
      : leaf_(&leaf), out_(&out), codec_(codec) {
    chunk_.entries = static_cast<int64_t>(leaf.entries);
    chunk_.statistics.nulls = leaf.entries - leaf.values;
  }

  EncodedChunk& chunk() { return chunk_; }
  ByteSink& body() { return body_; }

  /// Writes `body()` as a page, and empties it.
  void write_page(PageHeader header) {
    const std::span<const uint8_t> stored =
        codec_ && body_.size() <= INT32_MAX ? codec_->compress(body_.bytes()) : body_.bytes();
    if (stored.size() > INT32_MAX) throw unsupported("a row with more than 2 GiB in one column");
    header.uncompressed_bytes = static_cast<uint32_t>(body_.size());
    header.compressed_bytes = static_cast<uint32_t>(stored.size());
    const size_t start = out_->size();
    write_page_header(header, *out_);
    chunk_.uncompressed_bytes += static_cast<int64_t>(out_->size() - start + body_.size());
    out_->append(stored);
    chunk_.compressed_bytes += static_cast<int64_t>(out_->size() - start);
    body_.clear();
  }

  /// `write_values` appends `count` values from `first` to `body()`.
  void write_data_pages(PageEncoding encoding, size_t page_entries,
                        FunctionRef<void(size_t first, size_t count)> write_values) {
    for (size_t begin = 0, end = 0, first_value = 0; begin < leaf_->entries; begin = end) {
      end = std::min(begin + page_entries, leaf_->entries);
      while (end < leaf_->repetitions.size() && leaf_->repetitions[end] != 0) ++end;
      size_t count = end - begin;
      if (leaf_->repeated_level > 0) write_levels({&leaf_->repetitions[begin], count}, leaf_->repeated_level);
      if (leaf_->defined_level > 0 && leaf_->definitions.empty()) {
        write_full_levels(count);
      } else if (leaf_->defined_level > 0) {
        const std::span levels(&leaf_->definitions[begin], count);
        write_levels(levels, leaf_->defined_level);
        if (leaf_->values < leaf_->entries) count = std::ranges::count(levels, leaf_->defined_level);
      }
      write_values(std::exchange(first_value, first_value + count), count);
      write_page(
          {.type = PageType::kData, .encoding = encoding, .entries = static_cast<uint32_t>(end - begin)});
      ++chunk_.data_pages;
    }
  }

 private:
  void write_with_size(FunctionRef<void()> write) {
    const size_t start = body_.size();
    body_.put<uint32_t>(0);
    write();
    const auto size = static_cast<uint32_t>(body_.size() - start - 4);
    std::memcpy(&body_.bytes()[start], &size, 4);
  }

  void write_levels(std::span<const uint32_t> levels, uint32_t highest) {
    write_with_size([&] { encode_runs(levels, std::bit_width(highest), body_); });
  }

  /// One run, which says that no entry is null.
  void write_full_levels(size_t count) {
    const uint32_t level = leaf_->defined_level;
    write_with_size([&] {
      body_.varint(count << 1);
      std::memcpy(body_.extend((std::bit_width(level) + 7) / 8), &level, sizeof level);
    });
  }

  const ShreddedLeaf* leaf_;
  ByteSink* out_;
  ByteSink body_;
  Codec* codec_;
  EncodedChunk chunk_;
};

template <class T>
bool write_with_dictionary(const ShreddedLeaf& leaf, const LeafType& type, PageWriter& pages) {
  ValueDictionary<T> dictionary(leaf.values);
  const Buffer codes = Buffer::of<uint32_t>(leaf.values);
  if (!build_dictionary(leaf, type, dictionary, codes.as<uint32_t>())) return false;
  const auto entries = static_cast<uint32_t>(dictionary.entries().size());
  note_bounds(dictionary.entries(), type, pages.chunk().statistics);
  write_plain(dictionary.entries(), type, pages.body());
  pages.write_page({.type = PageType::kDictionary, .entries = entries});
  pages.chunk().dictionary_bytes = pages.chunk().compressed_bytes;
  const auto width = static_cast<uint8_t>(std::bit_width((entries - 1) | 1));
  pages.write_data_pages(PageEncoding::kRleDictionary, kPageValues, [&](size_t first, size_t count) {
    pages.body().put(width);
    encode_runs({codes.as<uint32_t>() + first, count}, width, pages.body());
  });
  return true;
}

template <class T>
void write_leaf(const ShreddedLeaf& leaf, const WrittenLeaf& written, PageWriter& pages) {
  const LeafType& type = written.type;
  if constexpr (!std::is_same_v<T, int8_t>) {
    if (write_with_dictionary<T>(leaf, type, pages)) return;
  }
  const Buffer buffer = Buffer::of<T>(leaf.values);
  T* next = buffer.as<T>();
  for (const auto& [flat, rows] : leaf.pieces)
    load_values(*flat, rows, type, std::exchange(next, next + rows.size()));
  const std::span<const T> values(buffer.as<T>(), leaf.values);
  note_bounds(values, type, pages.chunk().statistics);
  if (written.bloom_filter && type.stored != StoredType::kBoolean) {
    ByteSink plain;
    write_plain(values, type, plain);
    pages.chunk().bloom_filter =
        make_bloom_filter(plain.bytes().data(), values.size(), type.width, *written.bloom_filter);
  }
  const size_t entry_bytes = (plain_bytes(values, type) / leaf.entries) + 1;
  pages.write_data_pages(
      PageEncoding::kPlain, std::clamp<size_t>(kPageBytes / entry_bytes, 1, kPageValues),
      [&](size_t first, size_t count) { write_plain(values.subspan(first, count), type, pages.body()); });
}
}  // namespace

EncodedChunk encode_leaf(const ShreddedLeaf& leaf, const WrittenLeaf& written, Codec* codec, ByteSink& out) {
  PageWriter pages(leaf, codec, out);
  switch (written.type.stored) {
    case StoredType::kBoolean:
      write_leaf<int8_t>(leaf, written, pages);
      break;
    case StoredType::kInt32:
    case StoredType::kFloat:
      write_leaf<int32_t>(leaf, written, pages);
      break;
    case StoredType::kInt64:
    case StoredType::kInt96:
    case StoredType::kDouble:
      write_leaf<int64_t>(leaf, written, pages);
      break;
    case StoredType::kFixedBytes:
      write_leaf<Int128>(leaf, written, pages);
      break;
    case StoredType::kByteArray:
      write_leaf<StringView>(leaf, written, pages);
      break;
  }
  return std::move(pages.chunk());
}
}  // namespace skiff::parquet
