#include "formats/records/text_encoder.h"

#include "errors/str_cat.h"
#include "formats/records/charset.h"
#include "vector/rearrange.h"

namespace skiff {
namespace {
struct BytesChunk final : Writer::Chunk {
  std::string bytes;
};

class JoiningSink final : public FileSink {
 public:
  JoiningSink(std::unique_ptr<OutputFile> file, std::string head, std::string tail)
      : file_(std::move(file)), head_(std::move(head)), tail_(std::move(tail)) {}

  void append(std::unique_ptr<Writer::Chunk> chunk) override {
    if (!std::exchange(has_rows_, true)) write(std::exchange(head_, {}));
    write(dynamic_cast<BytesChunk&>(*chunk).bytes);
  }
  void finish() override {
    if (has_rows_ || tail_.empty()) write(has_rows_ ? tail_ : head_);
    file_->close();
  }

 private:
  void write(std::string_view bytes) {
    if (!bytes.empty()) file_->write({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  }

  std::unique_ptr<OutputFile> file_;
  std::string head_;
  std::string tail_;
  bool has_rows_ = false;
};
}  // namespace

std::unique_ptr<Writer::Chunk> JoiningEncoder::encode(std::span<const Batch> batches) const {
  std::string bytes;
  size_t rows = 0;
  for (Batch batch : batches) {
    for (VectorPtr& column : batch.columns) column = flatten_wide(column);
    append_rows(batch, bytes);
    if (rows == 0) bytes.reserve(bytes.size() * batches.size());
    rows += batch.rows;
  }
  auto chunk = std::make_unique<BytesChunk>();
  chunk->bytes = pack(std::move(bytes), rows);
  return chunk;
}

std::unique_ptr<FileSink> JoiningEncoder::start(std::unique_ptr<OutputFile> file) const {
  return std::make_unique<JoiningSink>(std::move(file), stored_head(), stored_tail());
}

TextEncoder::TextEncoder(std::string extension, const Options& options)
    : extension_(std::move(extension)), charset_(charset_option(options)), codec_(codec_to_write(options)) {}

std::string TextEncoder::extension() const { return str_cat(extension_, codec_extension(codec_)); }

std::string TextEncoder::pack(std::string bytes, size_t /*rows*/) const {
  return compressed(encoded(std::move(bytes), charset_), codec_);
}

std::string TextEncoder::stored_head() const {
  const std::string bytes = str_cat(byte_order_mark(charset_), encoded(head(), charset_));
  return bytes.empty() ? "" : compressed(bytes, codec_);
}

std::string TextEncoder::stored_tail() const { return tail().empty() ? "" : pack(tail(), 0); }
}  // namespace skiff
