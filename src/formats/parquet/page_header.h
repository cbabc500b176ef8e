#pragma once
#include <cstdint>

#include "formats/parquet/byte_sink.h"

namespace skiff::parquet {
// The numbers are the format's own.
enum class PageType : uint8_t { kData = 0, kIndex = 1, kDictionary = 2, kDataV2 = 3 };
enum class PageEncoding : uint8_t {
  kPlain = 0,
  kPlainDictionary = 2,
  kRle = 3,
  kBitPacked = 4,
  kDeltaBinaryPacked = 5,
  kDeltaLengthByteArray = 6,
  kDeltaByteArray = 7,
  kRleDictionary = 8,
  kByteStreamSplit = 9,
};

/// Thrift's PageHeader. We parse it ourselves because libparquet's page reader reads every page's
/// body, wanted or not, and does not tell a dictionary page's uncompressed size.
struct PageHeader {
  PageType type = PageType::kIndex;
  PageEncoding encoding = PageEncoding::kPlain;
  PageEncoding definition_encoding = PageEncoding::kRle;
  PageEncoding repetition_encoding = PageEncoding::kRle;
  bool is_compressed = true;
  uint32_t header_bytes = 0;
  uint32_t compressed_bytes = 0;
  uint32_t uncompressed_bytes = 0;
  uint32_t definition_bytes = 0;  ///< Version 2 keeps its levels uncompressed, before the values.
  uint32_t repetition_bytes = 0;
  uint32_t entries = 0;  ///< Values, nulls and empty lists.
};

/// Parses the header that `bytes` start with. Throws if it is damaged or goes on past them.
PageHeader parse_page_header(const Buffer& bytes);

/// Appends the header of a dictionary page or of a data page of version 1.
void write_page_header(const PageHeader& header, ByteSink& out);
}  // namespace skiff::parquet
