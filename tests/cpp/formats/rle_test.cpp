#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <random>

#include "formats/parquet/rle_decoder.h"
#include "formats/parquet/rle_encoder.h"

namespace skiff::parquet {
namespace {
Buffer buffer_of_bytes(std::span<const uint8_t> bytes) {
  Buffer buffer(bytes.size());
  std::ranges::copy(bytes, buffer.as());
  return buffer;
}

TEST(Rle, ReadsARepeatedRunAndAPackedOne) {
  // Four fives, then 0 to 7 in three bits each.
  const std::vector<uint8_t> bytes{4 << 1, 5, 3, 0b10001000, 0b11000110, 0b11111010};
  RleDecoder decoder(buffer_of_bytes(bytes), 3);
  const Buffer out = Buffer::of<uint32_t>(12);
  decoder.read(12, out.as<uint32_t>());
  EXPECT_EQ(std::vector(out.as<uint32_t>(), out.as<uint32_t>() + 12),
            (std::vector<uint32_t>{5, 5, 5, 5, 0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_THROW(decoder.skip(1), std::runtime_error);
}

void check_random_reads(uint32_t width) {
  std::mt19937 random(width);
  std::vector<uint32_t> values;
  while (values.size() < 20000) {
    values.insert(values.end(), random() % 200 == 0 ? random() % 100 : 1, random() >> (32 - width));
  }
  ByteSink sink;
  encode_runs(values, width, sink);
  RleDecoder decoder(buffer_of_bytes(sink.bytes()), width);
  for (uint32_t position = 0; position < values.size();) {
    const uint32_t sparseness = 1U << (random() % 6);
    std::vector<uint32_t> picks{position};
    std::vector<uint32_t> expected{values[position]};
    const size_t end = std::min<size_t>(position + (random() % 900), values.size());
    for (uint32_t next = position + 1; next < end; ++next) {
      if (random() % sparseness != 0) continue;
      picks.push_back(next);
      expected.push_back(values[next]);
    }
    const Buffer out = Buffer::of<uint32_t>(picks.size());
    decoder.read_picked(picks, out.as<uint32_t>());
    ASSERT_EQ(std::vector(out.as<uint32_t>(), out.as<uint32_t>() + picks.size()), expected)
        << "width " << width;
    ASSERT_EQ(largest_of(expected), std::ranges::max(expected));
    const uint32_t gap = std::min<uint32_t>(random() % 20, values.size() - picks.back() - 1);
    decoder.skip(gap);
    position = picks.back() + 1 + gap;
  }
}

TEST(Rle, ReadsAnyPartOfWhatWasEncodedWithEveryInstructionSet) {
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    SCOPED_TRACE(hwy::TargetName(target));
    for (uint32_t width = 1; width <= 32; ++width) check_random_reads(width);
  }
  hwy::SetSupportedTargetsForTest(0);
}
}  // namespace
}  // namespace skiff::parquet
