#pragma once
#include <cstdint>
#include <memory>
#include <span>

#include "memory/buffer.h"

namespace arrow::util {
class Codec;
}

namespace skiff::parquet {
/// The numbers are the format's own.
enum class Compression : uint8_t { kNone, kSnappy, kGzip, kLzo, kBrotli, kLz4Hadoop, kZstd, kLz4Raw };

/// A page codec of the libraries. One thread at a time.
class Codec {
 public:
  /// Requires: not kNone.
  explicit Codec(Compression compression);
  /// Throws unless `input` fills `output` exactly.
  void decompress(std::span<const uint8_t> input, std::span<uint8_t> output);

  /// The result is valid until the next call.
  std::span<const uint8_t> compress(std::span<const uint8_t> input);

 private:
  std::shared_ptr<arrow::util::Codec> codec_;
  Buffer compressed_;
};
}  // namespace skiff::parquet
