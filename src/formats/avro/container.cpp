#include "formats/avro/container.h"

#include <snappy.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

#include "codecs/avro/decoder.h"
#include "formats/avro/xz.h"

namespace skiff {
namespace {
constexpr size_t kMaxAvroBlockBytes = size_t{1} << 30;
constexpr uint64_t kMaxLongBytes = 10;

void require_sound(bool condition, std::string_view problem) {
  if (!condition) throw std::runtime_error(std::string(problem));
}

/// The numbers at `place`, which moves past them.
template <size_t kCount>
std::array<int64_t, kCount> read_longs(const InputFile& file, uint64_t& place) {
  const Buffer bytes = file.read(place, std::min(kCount * kMaxLongBytes, file.status().size - place));
  std::string_view rest = text_of(bytes);
  std::array<int64_t, kCount> numbers{};
  for (int64_t& number : numbers) require_sound(take_avro_long(rest, number), "it ends too soon");
  place += bytes.size() - rest.size();
  return numbers;
}

std::string read_sized(const InputFile& file, uint64_t& place) {
  const auto size = static_cast<uint64_t>(read_longs<1>(file, place)[0]);
  return std::string(text_of(file.read(std::exchange(place, place + size), size)));
}

StreamCodec stream_codec_named(std::string_view name) {
  if (name == "null") return StreamCodec::kNone;
  if (name == "deflate") return StreamCodec::kRawDeflate;
  if (name == "bzip2") return StreamCodec::kBzip2;
  require_sound(name == "zstandard", "its codec is unknown");
  return StreamCodec::kZstd;
}

std::string checksum_of(std::string_view bytes) {
  const uint32_t sum = std::byteswap(
      static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size())));
  return {reinterpret_cast<const char*>(&sum), sizeof(sum)};
}

Buffer decompress_snappy_block(std::string_view stored) {
  constexpr size_t kMostGrowth = 32;
  const std::string_view body = stored.substr(0, std::max<size_t>(stored.size(), 4) - 4);
  size_t size = 0;
  require_sound(
      snappy::GetUncompressedLength(body.data(), body.size(), &size) && size <= kMostGrowth * body.size(),
      "a block does not decompress");
  Buffer bytes(size);
  require_sound(snappy::RawUncompress(body.data(), body.size(), bytes.as<char>()) &&
                    checksum_of(text_of(bytes)) == stored.substr(body.size()),
                "a block does not decompress");
  return bytes;
}

Buffer decompress_avro_block(Buffer stored, std::string_view codec) {
  if (codec == "null") return stored;
  if (codec == "snappy") return decompress_snappy_block(text_of(stored));
  if (codec == "xz") return buffer_of(xz_decompressed(text_of(stored), kMaxAvroBlockBytes));
  const auto stream = decompressed(stream_of(std::move(stored)), stream_codec_named(codec));
  std::string bytes;
  for (Buffer piece = stream->next(); piece.size() > 0; piece = stream->next()) {
    bytes += text_of(piece);
    require_sound(bytes.size() <= kMaxAvroBlockBytes, "a block holds more than 1 GiB");
  }
  return buffer_of(bytes);
}
}  // namespace

AvroHeader read_avro_header(const InputFile& file) {
  AvroHeader header{.size = kAvroMagic.size()};
  require_sound(file.status().size > header.size && text_of(file.read(0, header.size)) == kAvroMagic,
                "it is not an Avro file");
  while (const int64_t count = read_longs<1>(file, header.size)[0]) {
    if (count < 0) read_longs<1>(file, header.size);  // The size in bytes.
    for (auto left = count < 0 ? 0 - static_cast<uint64_t>(count) : count; left > 0; --left) {
      const std::string key = read_sized(file, header.size);
      header.metadata[key] = read_sized(file, header.size);
    }
  }
  header.metadata.emplace("avro.codec", "null");
  require_sound(header.metadata.contains("avro.schema"), "it has no schema");
  header.sync = text_of(file.read(header.size, kAvroSyncBytes));
  header.size += kAvroSyncBytes;
  return header;
}

AvroBlocks::AvroBlocks(const FileSplit& split) : file_(open_split(split)), header_(read_avro_header(*file_)) {
  const uint64_t size = file_->status().size;
  const uint64_t high = split.index + 1 == split.count ? size : (split.index + 1) * FileSplit::kBytes;
  const uint64_t low = std::max(split.index * FileSplit::kBytes, header_.size - kAvroSyncBytes);
  next_ = find_in_file(*file_, header_.sync, low, high) + kAvroSyncBytes;
  end_ = std::min(high + kAvroSyncBytes, size);
}

std::optional<AvroBlock> AvroBlocks::next() {
  if (next_ >= end_) return std::nullopt;
  const auto [rows, size] = read_longs<2>(*file_, next_);
  require_sound(rows >= 0 && size >= 0, "a block is damaged");
  const Buffer stored = file_->read(next_, size + kAvroSyncBytes);
  next_ += stored.size();
  require_sound(text_of(stored).ends_with(header_.sync), "a block is damaged");
  AvroBlock block{rows, decompress_avro_block(stored.slice(0, size), header_.metadata.at("avro.codec"))};
  // Records of nothing but nulls take no bytes, so their number has no other bound.
  require_sound(std::cmp_less_equal(rows, block.bytes.size() + (1 << 24)), "a block is damaged");
  return block;
}

std::string compress_avro_block(std::string bytes, std::string_view codec) {
  if (codec == "xz") return xz_compressed(bytes);
  if (codec != "snappy") return compressed(std::move(bytes), stream_codec_named(codec));
  std::string stored;
  snappy::Compress(bytes.data(), bytes.size(), &stored);
  return stored.append(checksum_of(bytes));
}
}  // namespace skiff
