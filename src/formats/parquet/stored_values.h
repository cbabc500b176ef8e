#pragma once
#include "formats/parquet/footer.h"
#include "formats/parquet/page_header.h"

namespace skiff::parquet {
/// Where a byte array lies in a page.
struct Extent {
  uint32_t offset;
  uint32_t size;
};

/// The values of a page, nulls left out, in a form that allows reading any one of them.
struct StoredValues {
  Buffer bytes;    ///< The values end to end, or whatever `extents` point into.
  Buffer extents;  ///< Byte arrays only.
  size_t count = 0;
};

/// Decodes at most `most` values of any encoding that uses no dictionary. Requires: not booleans.
StoredValues decode_values(Buffer body, PageEncoding encoding, const LeafType& type, size_t most);
}  // namespace skiff::parquet
