#pragma once
#include "formats/records/compression.h"
#include "storage/storage.h"

namespace skiff {
/// How a file's bytes become text, and where it may be cut.
struct Framing {
  std::string charset{};               ///< Empty for UTF-8.
  bool by_lines = true;                ///< Whether every line break ends a record.
  std::string line_separator{};        ///< Empty for any of LF, CR and CRLF.
  bool heeds_byte_order_mark = false;  ///< Whether one names the charset, if none is given.
};

/// A line separator that no UTF-8 holds, for strings that are each a record.
inline constexpr std::string_view kRowSeparator = "\xff";

/// A piece of a file that one thread reads.
struct FileSplit {
  static constexpr uint64_t kBytes = 2 << 20;

  const Storage* storage;
  const FileStatus* status;
  size_t index = 0;
  size_t count = 1;
};

size_t count_splits(const FileStatus& status, const Framing& framing);
/// Throws if the file has several splits and is no longer the one that was split.
std::unique_ptr<InputFile> open_split(const FileSplit& split);
/// The first place in [from, before) at which a file has `pattern`, or either line break if that is empty;
/// `before` if there is none.
uint64_t find_in_file(const InputFile& file, std::string_view pattern, uint64_t from, uint64_t before);
std::unique_ptr<ByteStream> stream_range(std::unique_ptr<InputFile> file, uint64_t begin, uint64_t end);
/// The lines that begin in a split, in UTF-8.
std::unique_ptr<ByteStream> stream_text(const FileSplit& split, const Framing& framing);

/// A stream as blocks, each of which begins with what the reader left of the one before.
class RecordInput {
 public:
  /// If the stream is a file's start, a byte order mark is dropped.
  RecordInput(std::unique_ptr<ByteStream> stream, bool is_file_start)
      : stream_(std::move(stream)), ahead_(stream_->next()), at_file_start_(is_file_start) {}
  RecordInput(const FileSplit& split, const Framing& framing)
      : RecordInput(stream_text(split, framing), split.index == 0) {}

  /// Drops the block's first `consumed` bytes and reads on. False if the block was the last.
  bool advance(size_t consumed);
  /// Reads on until the block is the last.
  void read_all();
  bool is_last() const { return ahead_.size() == 0; }
  const Buffer& block() const { return block_; }
  std::string_view text() const { return text_of(block_); }

 private:
  std::unique_ptr<ByteStream> stream_;
  Buffer ahead_;
  Buffer block_;
  bool at_file_start_;
};

/// The records of some text, one at a time.
class RecordSource {
 public:
  virtual ~RecordSource() = default;
  /// Valid until the next call. Empty at the end.
  virtual std::optional<std::string_view> next() = 0;
};

/// A split's lines without their breaks; or, unless the framing is `by_lines`, all its text as one.
std::unique_ptr<RecordSource> read_lines(const FileSplit& split, const Framing& framing);
/// The option `lineSep`, or empty. Throws SparkError if it is given as empty.
std::string line_separator_option(const Options& options);
}  // namespace skiff
