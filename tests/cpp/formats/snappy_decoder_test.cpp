#include "formats/parquet/snappy_decoder.h"

#include <gtest/gtest.h>
#include <snappy.h>

#include <algorithm>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "fuzz_iterations.h"

namespace skiff::parquet {
namespace {
using Bytes = std::vector<uint8_t>;
using Random = std::mt19937_64;

void append_little_endian(Bytes& bytes, uint64_t value, int width) {
  for (int i = 0; i < width; ++i) bytes.push_back(static_cast<uint8_t>(value >> (8 * i)));
}

/// Stretches of what pages hold: counters, random integers, words, runs and noise.
Bytes make_page(Random& random, size_t size) {
  Bytes page;
  while (page.size() < size) {
    const size_t end = random() % 2 == 0 ? size : page.size() + 1 + (random() % size);
    const uint64_t kind = random() % 6;
    const uint64_t period = 1 + (random() % 40);
    for (uint64_t counter = random() % 1000000; page.size() < end; ++counter) {
      if (kind == 0) append_little_endian(page, counter, 8);
      if (kind == 1) append_little_endian(page, random() % 10000000, 8);
      if (kind == 2) append_little_endian(page, counter % period, 1);
      if (kind == 3) append_little_endian(page, random(), 8);
      if (kind >= 4) append_little_endian(page, (random() % period) * 0x9e3779b97f4a7c15, 7);
    }
  }
  page.resize(size);
  return page;
}

Bytes compress_with_library(const Bytes& page) {
  std::string compressed;
  snappy::Compress(reinterpret_cast<const char*>(page.data()), page.size(), &compressed);
  return {compressed.begin(), compressed.end()};
}

/// A valid stream that no compressor would write: literals in a row, wide length fields, four-byte
/// offsets and copies across blocks, all of which mislead the search for block starts.
Bytes make_unusual_stream(Random& random, size_t size) {
  Bytes stream;
  size_t rest = size;
  for (; rest >= 0x80; rest >>= 7) stream.push_back(static_cast<uint8_t>(rest | 0x80));
  stream.push_back(static_cast<uint8_t>(rest));
  const uint64_t farthest = uint64_t{1} << (random() % 18);
  for (size_t done = 0; done < size;) {
    const uint64_t length = 1 + (random() % std::min<size_t>(size - done, random() % 4 == 0 ? 64 : 11));
    const uint64_t offset = done == 0 ? 0 : 1 + (random() % std::min(done, farthest));
    if (offset == 0 || random() % 4 == 0) {
      const int width = length > 60 || random() % 16 == 0 ? static_cast<int>(1 + (random() % 4)) : 0;
      append_little_endian(stream, (width == 0 ? length - 1 : 59 + width) << 2, 1);
      append_little_endian(stream, length - 1, width);
      for (uint64_t i = 0; i < length; ++i) append_little_endian(stream, random(), 1);
    } else if (length >= 4 && length < 12 && offset < 2048) {
      append_little_endian(stream, 1 | ((length - 4) << 2) | (offset >> 8 << 5) | (offset << 8), 2);
    } else {
      const bool wide = offset > 0xffff || random() % 16 == 0;
      append_little_endian(stream, (wide ? 3 : 2) | ((length - 1) << 2) | (offset << 8), wide ? 5 : 3);
    }
    done += length;
  }
  return stream;
}

void damage(Random& random, Bytes& stream) {
  const auto at = static_cast<ptrdiff_t>(random() % stream.size());
  switch (random() % 5) {
    case 0:
      stream.erase(stream.begin() + at, stream.end());
      break;
    case 1:
      stream.erase(stream.begin() + at);
      break;
    case 2:
      append_little_endian(stream, random(), 2);
      break;
    default:
      stream[at] = static_cast<uint8_t>(random());
  }
}

std::optional<Bytes> decompress_with_library(const Bytes& stream, size_t size) {
  const auto* input = reinterpret_cast<const char*>(stream.data());
  size_t stated = 0;
  Bytes page(size + 1);
  if (!snappy::GetUncompressedLength(input, stream.size(), &stated) || stated != size ||
      !snappy::RawUncompress(input, stream.size(), reinterpret_cast<char*>(page.data()))) {
    return std::nullopt;
  }
  page.pop_back();
  return page;
}

TEST(SnappyDecoder, AgreesWithTheLibraryOnValidAndDamagedStreams) {
  const int iterations = fuzz_iterations(600);
  int refused = 0;
  for (int seed = 0; seed < iterations; ++seed) {
    Random random(seed);
    const size_t count = 1 + (random() % 2 == 0 ? 0 : random() % 6);
    std::vector<Bytes> inputs;
    std::vector<Bytes> outputs;
    std::vector<Bytes> expected;
    for (size_t i = 0; i < count; ++i) {
      const size_t size = random() % (random() % (8 * count) == 0 ? 400000 : 4U << (random() % 12));
      Bytes stream = random() % 4 == 0 ? make_unusual_stream(random, size)
                                       : compress_with_library(make_page(random, size));
      if (random() % (2 * count) == 0) damage(random, stream);
      if (auto page = decompress_with_library(stream, size)) expected.push_back(std::move(*page));
      // Allocations of the exact size let AddressSanitizer see a single stray byte.
      inputs.emplace_back(stream.begin(), stream.end());
      outputs.emplace_back(size);
    }
    std::vector<SnappyStream> streams;
    streams.reserve(count);
    for (size_t i = 0; i < count; ++i) streams.push_back({.input = inputs[i], .output = outputs[i]});
    const bool valid = expected.size() == count;
    ASSERT_EQ(snappy_decompress(streams), valid) << "seed " << seed;
    ASSERT_TRUE(!valid || outputs == expected) << "seed " << seed;
    refused += valid ? 0 : 1;
  }
  EXPECT_GT(refused, iterations / 10);
  EXPECT_LT(refused, iterations / 2);
}

TEST(SnappyDecoder, FindsTheBytesOfASingleLiteralOnly) {
  const Bytes literal{3, 2 << 2, 'a', 'b', 'c'};
  EXPECT_EQ(snappy_stored_bytes(literal, 3), literal.data() + 2);
  EXPECT_EQ(snappy_stored_bytes(literal, 4), nullptr);
  EXPECT_EQ(snappy_stored_bytes(std::span(literal).first(4), 3), nullptr);
  EXPECT_EQ(snappy_stored_bytes(compress_with_library(Bytes(100, 'a')), 100), nullptr);
}

}  // namespace
}  // namespace skiff::parquet
