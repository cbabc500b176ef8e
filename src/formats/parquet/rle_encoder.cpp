#include "formats/parquet/rle_encoder.h"

namespace skiff::parquet {
namespace {
constexpr size_t kGroup = 8;
/// Keeps a packed run's header to one byte, as other writers do.
constexpr size_t kLongestPackedRun = 63 * kGroup;

void write_packed_run(std::span<const uint32_t> values, uint32_t bit_width, ByteSink& out) {
  const size_t groups = (values.size() + kGroup - 1) / kGroup;
  out.varint((groups << 1) | 1);
  uint8_t* next = out.extend(groups * bit_width);
  uint8_t* end = next + (groups * bit_width);
  uint64_t bits = 0;
  uint32_t used = 0;
  for (const uint64_t value : values) {
    bits |= value << used;
    used += bit_width;
    std::memcpy(next, &bits, sizeof bits);
    next += used / 8;
    bits >>= used & ~7U;
    used %= 8;
  }
  if (next < end) std::fill(next + static_cast<int>(used > 0), end, 0);
}

bool starts_with_equal_group(std::span<const uint32_t> values) {
  if (values.size() < kGroup) return false;
  uint32_t differences = 0;
  for (size_t i = 0; i < kGroup; ++i) differences |= values[i] ^ values[0];
  return differences == 0;
}
}  // namespace

void encode_runs(std::span<const uint32_t> values, uint32_t bit_width, ByteSink& out) {
  while (!values.empty()) {
    size_t count = kGroup;
    if (starts_with_equal_group(values)) {
      while (starts_with_equal_group(values.subspan(count)) && values[count] == values[0]) count += kGroup;
      while (count < values.size() && values[count] == values[0]) ++count;
      out.varint(count << 1);
      std::memcpy(out.extend((bit_width + 7) / 8), values.data(), sizeof(uint32_t));
    } else {
      const size_t most = std::min(values.size(), kLongestPackedRun);
      while (count < most && !starts_with_equal_group(values.subspan(count))) count += kGroup;
      count = std::min(count, most);
      write_packed_run(values.first(count), bit_width, out);
    }
    values = values.subspan(count);
  }
}
}  // namespace skiff::parquet
