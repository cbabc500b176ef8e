#include "formats/records/compression.h"

#include <arrow/util/compression.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <stdexcept>

#include "errors/spark_error.h"

namespace skiff {
namespace {
using enum StreamCodec;

struct NamedCodec {
  std::string_view name;
  std::string_view extension;
  StreamCodec codec;
};
constexpr NamedCodec kNamedCodecs[] = {{"none", "", kNone},
                                       {"uncompressed", "", kNone},
                                       {"gzip", ".gz", kGzip},
                                       {"gzip", ".gzip", kGzip},
                                       {"deflate", ".deflate", kDeflate},
                                       {"default", ".deflate", kDeflate},
                                       {"bzip2", ".bz2", kBzip2},
                                       {"zstd", ".zst", kZstd},
                                       {"zstandard", ".zstd", kZstd},
                                       {"snappy", ".snappy", kSnappy},
                                       {"lz4", ".lz4", kLz4}};

constexpr int64_t kPieceBytes = 256 << 10;
/// Hadoop's readers take blocks of up to 256 KiB, compressed or not.
constexpr size_t kWrittenBlockBytes = 128 << 10;
constexpr size_t kMaxBlockBytes = 256 << 20;

template <class T>
T codec_result(arrow::Result<T> result) {
  if (!result.ok())
    throw std::runtime_error("its compressed bytes are damaged: " + result.status().message());
  return std::move(result).ValueUnsafe();
}

[[noreturn]] void throw_cut_short() { throw std::runtime_error("its compressed bytes end too soon"); }

std::unique_ptr<arrow::util::Codec> make_arrow_codec(StreamCodec codec) {
  using arrow::Compression;
  using arrow::util::Codec;
  using arrow::util::GZipFormat;
  if (codec == kBzip2) return codec_result(Codec::Create(Compression::BZ2));
  if (codec == kZstd) return codec_result(Codec::Create(Compression::ZSTD));
  if (codec == kSnappy) return codec_result(Codec::Create(Compression::SNAPPY));
  if (codec == kLz4) return codec_result(Codec::Create(Compression::LZ4));
  arrow::util::GZipCodecOptions options;
  options.compression_level = 6;
  if (codec != kGzip) options.gzip_format = codec == kDeflate ? GZipFormat::ZLIB : GZipFormat::DEFLATE;
  return codec_result(Codec::Create(Compression::GZIP, options));
}

class SinglePiece final : public ByteStream {
 public:
  explicit SinglePiece(Buffer bytes) : bytes_(std::move(bytes)) {}
  Buffer next() override { return std::exchange(bytes_, {}); }

 private:
  Buffer bytes_;
};

/// Compressed members, one after another.
class MemberStream final : public ByteStream {
 public:
  MemberStream(std::unique_ptr<ByteStream> source, StreamCodec codec)
      : source_(std::move(source)),
        codec_(make_arrow_codec(codec)),
        decompressor_(codec_result(codec_->MakeDecompressor())) {}

  Buffer next() override {
    const Buffer out(kPieceBytes);
    for (;;) {
      if (input_.size() == 0) input_ = source_->next();
      if (input_.size() == 0 && !in_member_) return {};
      const auto step = codec_result(
          decompressor_->Decompress(static_cast<int64_t>(input_.size()), input_.as(), kPieceBytes, out.as()));
      input_ = input_.slice(step.bytes_read, input_.size() - step.bytes_read);
      in_member_ = !decompressor_->IsFinished();
      if (!in_member_) decompressor_ = codec_result(codec_->MakeDecompressor());
      if (step.bytes_written > 0) return out.slice(0, step.bytes_written);
      if (step.bytes_read == 0 && in_member_) throw_cut_short();
    }
  }

 private:
  std::unique_ptr<ByteStream> source_;
  std::unique_ptr<arrow::util::Codec> codec_;
  std::shared_ptr<arrow::util::Decompressor> decompressor_;
  Buffer input_;
  bool in_member_ = false;
};

/// Blocks, each of its plain size and then chunks that each begin with their compressed size.
class BlockStream final : public ByteStream {
 public:
  BlockStream(std::unique_ptr<ByteStream> source, StreamCodec codec)
      : source_(std::move(source)), codec_(make_arrow_codec(codec)), is_snappy_(codec == kSnappy) {}

  Buffer next() override {
    size_t size = 0;
    while (size == 0 && has(1)) size = take_size();
    const Buffer out(size);
    for (size_t done = 0; done < size;) {
      const std::string_view chunk = take(take_size());
      done +=
          codec_result(codec_->Decompress(std::ssize(chunk), reinterpret_cast<const uint8_t*>(chunk.data()),
                                          static_cast<int64_t>(size - done), out.as() + done));
    }
    return out;
  }

 private:
  bool has(size_t bytes) {
    while (held_.size() - taken_ < bytes) {
      const Buffer more = source_->next();
      if (more.size() == 0) return false;
      held_.erase(0, std::exchange(taken_, 0)).append(text_of(more));
    }
    return true;
  }

  std::string_view take(size_t bytes) {
    if (!has(bytes)) throw_cut_short();
    return std::string_view(held_).substr(std::exchange(taken_, taken_ + bytes), bytes);
  }

  size_t take_size() {
    uint32_t size = 0;
    std::memcpy(&size, take(sizeof(size)).data(), sizeof(size));
    if (std::byteswap(size) <= kMaxBlockBytes) return std::byteswap(size);
    throw std::runtime_error(str_cat("it is not in Hadoop's blocks of ", is_snappy_ ? "Snappy" : "LZ4"));
  }

  std::unique_ptr<ByteStream> source_;
  std::unique_ptr<arrow::util::Codec> codec_;
  bool is_snappy_;
  std::string held_;
  size_t taken_ = 0;
};

std::string compressed_blocks(std::string_view bytes, arrow::util::Codec& codec) {
  std::string out;
  const Buffer room(codec.MaxCompressedLen(kWrittenBlockBytes, nullptr));
  for (size_t at = 0; at < bytes.size(); at += kWrittenBlockBytes) {
    const std::string_view block = bytes.substr(at, kWrittenBlockBytes);
    const int64_t size =
        codec_result(codec.Compress(std::ssize(block), reinterpret_cast<const uint8_t*>(block.data()),
                                    static_cast<int64_t>(room.size()), room.as()));
    const uint32_t sizes[] = {std::byteswap(static_cast<uint32_t>(block.size())),
                              std::byteswap(static_cast<uint32_t>(size))};
    out.append(reinterpret_cast<const char*>(sizes), sizeof(sizes)).append(room.as<char>(), size);
  }
  return out;
}

std::string compressed_member(std::string_view bytes, arrow::util::Codec& codec) {
  std::string out;
  const Buffer room(kPieceBytes);
  const auto compressor = codec_result(codec.MakeCompressor());
  while (!bytes.empty()) {
    const auto step = codec_result(compressor->Compress(
        std::ssize(bytes), reinterpret_cast<const uint8_t*>(bytes.data()), kPieceBytes, room.as()));
    bytes.remove_prefix(step.bytes_read);
    out.append(room.as<char>(), step.bytes_written);
  }
  for (;;) {
    const auto step = codec_result(compressor->End(kPieceBytes, room.as()));
    out.append(room.as<char>(), step.bytes_written);
    if (!step.should_retry) return out;
  }
}
}  // namespace

StreamCodec codec_of_file(std::string_view path) {
  for (const NamedCodec& named : kNamedCodecs) {
    if (!named.extension.empty() && path.ends_with(named.extension)) return named.codec;
  }
  return kNone;
}

StreamCodec codec_to_write(const Options& options) {
  const std::string given = options.text({"compression"}).value_or(options.text({"codec"}).value_or("none"));
  for (const NamedCodec& named : kNamedCodecs) {
    const std::string name = ascii_lower(given);
    if (name == named.name || name == str_cat("org.apache.hadoop.io.compress.", named.name, "codec"))
      return named.codec;
  }
  throw SparkError(ErrorKind::kIllegalArgument, "CODEC_NOT_AVAILABLE.WITH_AVAILABLE_CODECS_SUGGESTION",
                   str_cat("There is no codec \"", given,
                           "\". There are none, gzip, deflate, bzip2, zstd, snappy and lz4."));
}

std::string_view codec_extension(StreamCodec codec) {
  return std::ranges::find(kNamedCodecs, codec, &NamedCodec::codec)->extension;
}

std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> stream, StreamCodec codec) {
  if (codec == kNone) return stream;
  if (codec >= kSnappy) return std::make_unique<BlockStream>(std::move(stream), codec);
  return std::make_unique<MemberStream>(std::move(stream), codec);
}

std::string compressed(std::string bytes, StreamCodec codec) {
  if (codec == kNone) return bytes;
  const auto arrow_codec = make_arrow_codec(codec);
  return codec >= kSnappy ? compressed_blocks(bytes, *arrow_codec) : compressed_member(bytes, *arrow_codec);
}

Buffer buffer_of(std::string_view bytes) {
  Buffer copy(bytes.size());
  bytes.copy(copy.as<char>(), bytes.size());
  return copy;
}

std::unique_ptr<ByteStream> stream_of(Buffer bytes) {
  return std::make_unique<SinglePiece>(std::move(bytes));
}
}  // namespace skiff
