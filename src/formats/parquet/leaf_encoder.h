#pragma once
#include "formats/parquet/bloom_filter.h"
#include "formats/parquet/byte_sink.h"
#include "formats/parquet/footer.h"
#include "formats/parquet/shredder.h"

namespace skiff::parquet {
/// What the footer needs to know of an encoded column chunk.
struct EncodedChunk {
  int64_t entries = 0;
  int64_t dictionary_bytes = 0;  ///< 0 if the pages are plain.
  int64_t compressed_bytes = 0;
  int64_t uncompressed_bytes = 0;
  int32_t data_pages = 0;
  StoredStatistics statistics;
  std::string bloom_filter;  ///< As it is stored; empty for none.
};

struct WrittenLeaf {
  LeafType type;
  std::optional<BloomSizing> bloom_filter{};  ///< A chunk with a dictionary needs none.
};

/// Appends the pages of one column chunk to `out`, with a dictionary if that makes them smaller.
/// `codec` is null for none.
EncodedChunk encode_leaf(const ShreddedLeaf& leaf, const WrittenLeaf& written, Codec* codec, ByteSink& out);
}  // namespace skiff::parquet
