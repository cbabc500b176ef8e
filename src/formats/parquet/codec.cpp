#include "formats/parquet/codec.h"

#include <arrow/util/compression.h>
#include <zstd.h>

#include <array>

#include "errors/spark_error.h"
#include "formats/parquet/damage.h"

namespace skiff::parquet {
namespace {
/// In the order of Compression.
constexpr std::array kArrowCompressions{arrow::Compression::UNCOMPRESSED, arrow::Compression::SNAPPY,
                                        arrow::Compression::GZIP,         arrow::Compression::LZO,
                                        arrow::Compression::BROTLI,       arrow::Compression::LZ4_HADOOP,
                                        arrow::Compression::ZSTD,         arrow::Compression::LZ4};
}  // namespace

Codec::Codec(Compression compression) {
  if (compression == Compression::kLzo) throw unsupported("LZO compression");
  auto codec = arrow::util::Codec::Create(kArrowCompressions.at(static_cast<size_t>(compression)));
  SKIFF_CHECK(codec.ok());
  codec_ = std::move(*codec);
}

void Codec::decompress(std::span<const uint8_t> input, std::span<uint8_t> output) {
  if (codec_->compression_type() == arrow::Compression::ZSTD) {
    // Arrow would set up a context for each page.
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    require(ZSTD_decompressDCtx(context.get(), output.data(), output.size(), input.data(), input.size()) ==
                output.size(),
            "a page does not decompress");
    return;
  }
  const auto size = codec_->Decompress(std::ssize(input), input.data(), std::ssize(output), output.data());
  require(size.ok() && *size == std::ssize(output), "a page does not decompress");
}

std::span<const uint8_t> Codec::compress(std::span<const uint8_t> input) {
  const int64_t room = codec_->MaxCompressedLen(std::ssize(input), input.data());
  if (std::cmp_less(compressed_.size(), room)) compressed_ = Buffer(room);
  const auto size = codec_->Compress(std::ssize(input), input.data(), room, compressed_.as());
  SKIFF_CHECK(size.ok());
  return {compressed_.as(), static_cast<size_t>(*size)};
}
}  // namespace skiff::parquet
