#include "formats/records/record_input.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "errors/spark_error.h"
#include "formats/records/charset.h"
#include "storage/held_ranges.h"

namespace skiff {
namespace {
constexpr size_t kNotFound = std::string_view::npos;
/// A block and the index of its fields fit a core's cache.
constexpr uint64_t kReadBytes = 512 << 10;
/// Places in a block are held in 31 bits.
constexpr size_t kMaxRecordBytes = size_t{2000} << 20;

class RangeStream final : public ByteStream {
 public:
  RangeStream(std::unique_ptr<InputFile> file, uint64_t begin, uint64_t end)
      : file_(std::move(file)), next_(begin), end_(end) {}

  Buffer next() override {
    if (next_ >= end_) return {};
    const uint64_t size = end_ - next_ < kReadBytes * 5 / 4 ? end_ - next_ : kReadBytes;
    return file_->read(std::exchange(next_, next_ + size), size);
  }

 private:
  std::unique_ptr<InputFile> file_;
  uint64_t next_;
  uint64_t end_;
};

/// Where the line after the first break in [from, before) begins; the file's size if there is none.
uint64_t next_line_start(const InputFile& file, const std::string& separator, uint64_t from,
                         uint64_t before) {
  const uint64_t size = file.status().size;
  for (;; ++from) {
    from = find_in_file(file, separator, from, before);
    if (from >= before) return size;
    if (!separator.empty()) return from + separator.size();
    if (from + 1 == size || text_of(file.read(from, 2)) != "\r\n") return from + 1;
  }
}

class Lines final : public RecordSource {
 public:
  Lines(const FileSplit& split, const Framing& framing)
      : input_(split, framing), separator_(framing.line_separator) {}

  std::optional<std::string_view> next() override {
    for (;;) {
      const std::string_view text = input_.text();
      const size_t end = find_break(text);
      const size_t after = end + (separator_.empty() ? 1 : separator_.size());
      if (end < text.size() && (after < text.size() || input_.is_last())) {
        const bool pair =
            separator_.empty() && text[end] == '\r' && after < text.size() && text[after] == '\n';
        return text.substr(0, end).substr(std::exchange(next_, after + (pair ? 1 : 0)));
      }
      if (!input_.advance(next_)) {
        if (next_ == text.size()) return std::nullopt;
        return text.substr(std::exchange(next_, text.size()));
      }
      next_ = 0;
      feed_ = input_.text().find('\n');
      return_ = input_.text().find('\r');
    }
  }

 private:
  size_t find_break(std::string_view text) {
    if (!separator_.empty()) return text.find(separator_, next_);
    if (feed_ < next_) feed_ = text.find('\n', next_);
    if (return_ < next_) return_ = text.find('\r', next_);
    return std::min(feed_, return_);
  }

  RecordInput input_;
  std::string separator_;
  size_t next_ = 0;
  size_t feed_ = kNotFound;
  size_t return_ = kNotFound;
};

class WholeText final : public RecordSource {
 public:
  WholeText(const FileSplit& split, const Framing& framing)
      : input_(stream_text(split, framing), framing.heeds_byte_order_mark) {
    input_.read_all();
  }

  std::optional<std::string_view> next() override {
    return std::exchange(given_, true) ? std::nullopt : std::optional(input_.text());
  }

 private:
  RecordInput input_;
  bool given_ = false;
};
}  // namespace

size_t count_splits(const FileStatus& status, const Framing& framing) {
  // Where a separator can overlap itself, only reading from the start tells which occurrences count.
  const std::string& separator = framing.line_separator;
  if (status.size <= FileSplit::kBytes || !framing.by_lines ||
      codec_of_file(status.path) != StreamCodec::kNone || !is_ascii_based(framing.charset) ||
      (!separator.empty() && separator.find(separator[0], 1) != kNotFound))
    return 1;
  return status.size / FileSplit::kBytes;
}

uint64_t find_in_file(const InputFile& file, std::string_view pattern, uint64_t from, uint64_t before) {
  for (uint64_t step = 4096; from < before; from += step, step = std::min(step * 4, kReadBytes)) {
    const Buffer bytes = file.read(from, std::min(step + pattern.size(), file.status().size - from));
    const size_t found =
        pattern.empty() ? text_of(bytes).find_first_of("\r\n") : text_of(bytes).find(pattern);
    if (found != kNotFound) return std::min(from + found, before);
  }
  return before;
}

std::unique_ptr<ByteStream> stream_range(std::unique_ptr<InputFile> file, uint64_t begin, uint64_t end) {
  return std::make_unique<RangeStream>(std::move(file), begin, end);
}

std::unique_ptr<InputFile> open_split(const FileSplit& split) {
  std::unique_ptr<InputFile> file = split.storage->open_known(*split.status);
  if (split.count > 1 && file->status() != *split.status)
    throw std::runtime_error("it changed while it was read");
  if (!is_remote(split.status->path)) return file;
  constexpr uint64_t kUsualOverhang = 128 << 10;  // Of the last record, or Avro's block.
  const uint64_t size =
      split.index + 1 == split.count ? split.status->size : FileSplit::kBytes + kUsualOverhang;
  return holding_ranges(std::move(file), {{split.index * FileSplit::kBytes, size}});
}

std::unique_ptr<ByteStream> stream_text(const FileSplit& split, const Framing& framing) {
  std::unique_ptr<InputFile> file = open_split(split);
  const uint64_t size = file->status().size;
  const std::string separator = encoded(framing.line_separator, split.count > 1 ? framing.charset : "");
  const uint64_t low = split.index * FileSplit::kBytes;
  const uint64_t high = split.index + 1 == split.count ? size : low + FileSplit::kBytes;
  const uint64_t begin = low == 0 ? 0 : next_line_start(*file, separator, low, high);
  const uint64_t end = begin == size ? size : next_line_start(*file, separator, high, size);
  const bool detects = framing.heeds_byte_order_mark && framing.charset.empty();
  const std::string charset =
      detects ? marked_charset(text_of(file->read(0, std::min<uint64_t>(size, 4)))) : framing.charset;
  return transcoded(
      decompressed(stream_range(std::move(file), begin, end), codec_of_file(split.status->path)), charset);
}

bool RecordInput::advance(size_t consumed) {
  if (is_last()) return false;
  std::vector<Buffer> pieces;
  const size_t kept = block_.size() - consumed;
  if (kept > 0) pieces.push_back(block_.slice(consumed, kept));
  size_t size = kept;
  do {  // At least doubles what is kept, so a long record is copied and scanned in linear time.
    size += ahead_.size();
    if (size > kMaxRecordBytes) throw std::runtime_error("it has a record of more than 2,000 MiB");
    pieces.push_back(std::exchange(ahead_, stream_->next()));
  } while (size < 2 * kept && !is_last());
  block_ = pieces.size() == 1 ? pieces[0] : Buffer(size);
  for (size_t i = 0, filled = 0; pieces.size() > 1 && i < pieces.size(); filled += pieces[i++].size())
    std::memcpy(block_.as() + filled, pieces[i].as(), pieces[i].size());
  if (std::exchange(at_file_start_, false) && text().starts_with("\xef\xbb\xbf"))
    block_ = block_.slice(3, size - 3);
  return true;
}

void RecordInput::read_all() {
  while (!is_last()) advance(0);
}

std::unique_ptr<RecordSource> read_lines(const FileSplit& split, const Framing& framing) {
  if (framing.by_lines) return std::make_unique<Lines>(split, framing);
  return std::make_unique<WholeText>(split, framing);
}

std::string line_separator_option(const Options& options) {
  const std::optional<std::string> separator = options.text({"lineSep"});
  if (separator == "") {
    throw SparkError(ErrorKind::kIllegalArgument, "INVALID_LINE_SEPARATOR.EMPTY",
                     "The option lineSep cannot be empty.");
  }
  return separator.value_or("");
}
}  // namespace skiff
