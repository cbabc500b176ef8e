#include "formats/avro/xz.h"

#include <lzma.h>

#include <memory>
#include <new>
#include <stdexcept>

namespace skiff {
namespace {
/// The default, 6, takes 94 MB to compress even one small block.
constexpr uint32_t kPreset = 1;
/// Enough for the largest preset.
constexpr uint64_t kMostDecoderBytes = 96 << 20;
}  // namespace

std::string xz_compressed(std::string_view bytes) {
  std::string stored(lzma_stream_buffer_bound(bytes.size()), '\0');
  size_t size = 0;
  if (lzma_easy_buffer_encode(kPreset, LZMA_CHECK_CRC64, nullptr,
                              reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size(),
                              reinterpret_cast<uint8_t*>(stored.data()), &size, stored.size()) != LZMA_OK)
    throw std::bad_alloc();
  stored.resize(size);
  return stored;
}

std::string xz_decompressed(std::string_view stored, size_t most_bytes) {
  lzma_stream stream = LZMA_STREAM_INIT;
  const std::unique_ptr<lzma_stream, decltype(&lzma_end)> owner(&stream, lzma_end);
  lzma_ret state = lzma_stream_decoder(&stream, kMostDecoderBytes, 0);
  stream.next_in = reinterpret_cast<const uint8_t*>(stored.data());
  stream.avail_in = stored.size();
  std::string bytes;
  while (state == LZMA_OK && stream.total_out <= most_bytes) {
    bytes.resize(stream.total_out + (size_t{256} << 10));
    stream.next_out = reinterpret_cast<uint8_t*>(bytes.data()) + stream.total_out;
    stream.avail_out = bytes.size() - stream.total_out;
    state = lzma_code(&stream, LZMA_FINISH);
  }
  if (state != LZMA_STREAM_END) throw std::runtime_error("a block does not decompress");
  bytes.resize(stream.total_out);
  return bytes;
}
}  // namespace skiff
