#pragma once
#include <cstddef>
#include <cstdint>
#include <span>

namespace skiff::parquet {

/// One raw Snappy stream and the place for what it holds. The two ranges must not overlap.
struct SnappyStream {
  std::span<const uint8_t> input;
  std::span<uint8_t> output;
};

/// Decompresses every stream. False when one is damaged or does not fill its output exactly; the
/// outputs are then unspecified. Nothing outside the given ranges is read or written.
///
/// A tag's position depends on the tag before it, so a lone stream keeps the processor waiting.
/// This steps several in one loop, and cuts a long stream at its 64 KiB blocks to get several.
[[nodiscard]] bool snappy_decompress(std::span<const SnappyStream> streams);

/// The `size` bytes that `input` holds if it is a single literal, as small incompressible pages
/// are, so that they can be used where they lie. Otherwise null.
const uint8_t* snappy_stored_bytes(std::span<const uint8_t> input, size_t size);

}  // namespace skiff::parquet
