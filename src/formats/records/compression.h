#pragma once
#include <string>

#include "formats/options.h"
#include "memory/buffer.h"

// Whole-file compression, as Hadoop's codecs frame it.
namespace skiff {
/// Bytes from first to last, in pieces.
class ByteStream {
 public:
  virtual ~ByteStream() = default;
  /// Some hundred kilobytes; none only at the end.
  virtual Buffer next() = 0;
};

enum class StreamCodec : uint8_t { kNone, kGzip, kDeflate, kRawDeflate, kBzip2, kZstd, kSnappy, kLz4 };

StreamCodec codec_of_file(std::string_view path);
/// From the option `compression`. Throws SparkError for an unknown name.
StreamCodec codec_to_write(const Options& options);
/// With its leading dot; empty for none.
std::string_view codec_extension(StreamCodec codec);

/// The stream throws std::runtime_error for damaged or missing bytes.
std::unique_ptr<ByteStream> decompressed(std::unique_ptr<ByteStream> stream, StreamCodec codec);
/// Results can be joined into one file, so a file's parts compress on many threads.
std::string compressed(std::string bytes, StreamCodec codec);

inline std::string_view text_of(const Buffer& bytes) { return {bytes.as<char>(), bytes.size()}; }
Buffer buffer_of(std::string_view bytes);
/// A stream of one piece.
std::unique_ptr<ByteStream> stream_of(Buffer bytes);
}  // namespace skiff
