#pragma once
#include "formats/parquet/column_plan.h"
#include "types/value.h"

namespace skiff::parquet {
/// The size of a Bloom filter that is to be written.
struct BloomSizing {
  int64_t distinct_values = 0;  ///< 0 for as many as the chunk has values.
  double false_positives = 0.01;
  int64_t most_bytes = 1 << 20;
};

/// What the options `parquet.bloom.filter.*` ask for the leaf at this dotted path; empty for no filter.
std::optional<BloomSizing> bloom_filter_option(const Options& options, const std::string& path);

/// The stored filter of `count` plain-encoded values of `width` bytes, or of byte arrays if that is 0.
std::string make_bloom_filter(const uint8_t* plain, size_t count, uint32_t width, const BloomSizing& sizing);

/// False if the chunk has a Bloom filter that holds none of the values. Requires: `plan.has_values()`.
bool may_hold_any(const InputFile& file, const ColumnChunk& chunk, const ColumnPlan& plan,
                  std::span<const Value> values);
}  // namespace skiff::parquet
