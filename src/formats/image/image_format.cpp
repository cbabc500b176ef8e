#include "formats/image/image_format.h"

#include "errors/spark_error.h"
#include "formats/image/pixels.h"
#include "formats/records/record_file.h"

namespace skiff {
namespace {
using enum TypeId;

Schema image_columns() {
  return {{"image", Type::structure({{"origin", kString},
                                     {"height", kInt},
                                     {"width", kInt},
                                     {"nChannels", kInt},
                                     {"mode", kInt},
                                     {"data", kBinary}})}};
}

class ImageReader final : public RowReader {
 public:
  ImageReader(const FileSplit& split, const Schema& columns, bool drops_invalid)
      : RowReader(columns), split_(split), drops_invalid_(drops_invalid) {}

 private:
  Outcome append_row(VectorBuilder& out) override {
    if (std::exchange(is_read_, true)) return Outcome::kEnd;
    const bool is_wanted = !row_type().fields().empty();
    if (is_wanted || drops_invalid_) {
      const std::optional<Pixels> decoded =
          decode_image(text_of(open_split(split_)->read(0, split_.status->size)));
      if (!decoded && drops_invalid_) return Outcome::kEnd;
      if (is_wanted) append_image(decoded.value_or(Pixels{-1, -1, -1}), out.child());
    }
    out.close_row();
    return Outcome::kRow;
  }

  void append_image(const Pixels& pixels, VectorBuilder& image) const {
    const int32_t open_cv_type = pixels.channels < 0 ? -1 : (pixels.channels - 1) * 8;
    size_t field = 0;
    image.child(field++).append_string(split_.storage->uri(split_.status->path));
    for (const int32_t number : {pixels.height, pixels.width, pixels.channels, open_cv_type})
      image.child(field++).append_slot(number);
    image.child(field).append_string(text_of(pixels.bytes));
    image.close_row();
  }

  FileSplit split_;
  bool drops_invalid_;
  bool is_read_ = false;
};

class ImageReading final : public RecordReading {
 public:
  explicit ImageReading(const Options& options) : drops_invalid_(options.flag({"dropInvalid"}, false)) {}

  size_t count_splits(const FileStatus& /*status*/) const override { return 1; }
  std::unique_ptr<SplitReader> open(const FileSplit& split, const Schema& columns) const override {
    return std::make_unique<ImageReader>(split, columns, drops_invalid_);
  }

 private:
  bool drops_invalid_;
};
}  // namespace

Schema image_schema(const Storage& /*storage*/, std::span<const FileStatus> /*files*/,
                    const Options& /*options*/) {
  return image_columns();
}

FileOpener make_image_opener(const RecordSchema& schema, const Options& options) {
  if (schema.columns != image_columns()) {
    throw SparkError(ErrorKind::kAnalysis, "_LEGACY_ERROR_TEMP_1007",
                     str_cat("The schema of images is ", Type::structure(image_columns()).sql(), '.'));
  }
  return record_opener(std::make_shared<ImageReading>(options), schema.columns);
}

std::unique_ptr<FileEncoder> make_image_encoder(const Schema& /*schema*/, const Options& /*options*/) {
  throw unsupported("writing the format image");
}
}  // namespace skiff
