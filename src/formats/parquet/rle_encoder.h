#pragma once
#include "formats/parquet/byte_sink.h"

namespace skiff::parquet {
/// Appends values of `bit_width` bits (1 to 32) as the runs that RleDecoder reads.
void encode_runs(std::span<const uint32_t> values, uint32_t bit_width, ByteSink& out);
}  // namespace skiff::parquet
