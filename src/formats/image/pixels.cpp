#include "formats/image/pixels.h"

#include <png.h>
#include <turbojpeg.h>

#include <memory>
#include <stdexcept>

#include "errors/spark_error.h"

namespace skiff {
namespace {
/// As in Spark.
constexpr uint64_t kMostImageBytes = 1'000'000'000;

Pixels blank_pixels(uint64_t height, uint64_t width, int32_t channels) {
  if (height * width >= kMostImageBytes / channels) throw std::runtime_error("the image is too large");
  return {static_cast<int32_t>(height), static_cast<int32_t>(width), channels,
          Buffer(height * width * channels)};
}

/// Not libpng's simplified reader, which corrects for gamma as Java's does not.
class PngReader {
 public:
  struct Damaged {};

  explicit PngReader(std::string_view file) : rest_(file) {
    png_set_read_fn(png_, &rest_, [](png_structp png, png_bytep out, size_t size) {
      auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(png));
      if (rest.copy(reinterpret_cast<char*>(out), size) < size) throw Damaged();
      rest.remove_prefix(size);
    });
  }
  PngReader(const PngReader&) = delete;
  ~PngReader() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Pixels read() {
    png_read_info(png_, info_);
    const int bits = png_get_bit_depth(png_, info_);
    if (bits > 8) throw unsupported("PNG images of 16 bits a channel");
    png_set_expand(png_);
    png_set_bgr(png_);
    // Java takes fewer bits of grey for a palette.
    const bool is_grey = bits == 8 && (png_get_color_type(png_, info_) & PNG_COLOR_MASK_COLOR) == 0;
    is_grey ? png_set_strip_alpha(png_) : png_set_gray_to_rgb(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    Pixels pixels = blank_pixels(png_get_image_height(png_, info_), png_get_image_width(png_, info_),
                                 png_get_channels(png_, info_));
    for (int64_t row = 0; row < int64_t{pixels.height} * passes; ++row)
      png_read_row(png_, pixels.bytes.as() + (row % pixels.height * pixels.width * pixels.channels), nullptr);
    return pixels;
  }

 private:
  std::string_view rest_;
  png_structp png_ = png_create_read_struct(
      PNG_LIBPNG_VER_STRING, nullptr, [](png_structp, png_const_charp) { throw Damaged(); },
      [](png_structp, png_const_charp) {});
  png_infop info_ = png_create_info_struct(png_);
};

std::optional<Pixels> decode_png(std::string_view file) try {
  return PngReader(file).read();
} catch (const PngReader::Damaged&) {
  return std::nullopt;
}

std::optional<Pixels> decode_jpeg(std::string_view file) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> jpeg(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  const auto* bytes = reinterpret_cast<const uint8_t*>(file.data());
  if (tj3DecompressHeader(jpeg.get(), bytes, file.size()) != 0) return std::nullopt;
  const int colours = tj3Get(jpeg.get(), TJPARAM_COLORSPACE);
  if (colours == TJCS_CMYK || colours == TJCS_YCCK) throw unsupported("JPEG images in CMYK");
  Pixels pixels = blank_pixels(tj3Get(jpeg.get(), TJPARAM_JPEGHEIGHT), tj3Get(jpeg.get(), TJPARAM_JPEGWIDTH),
                               colours == TJCS_GRAY ? 1 : 3);
  if (tj3Decompress8(jpeg.get(), bytes, file.size(), pixels.bytes.as(), 0,
                     colours == TJCS_GRAY ? TJPF_GRAY : TJPF_BGR) != 0 &&
      tj3GetErrorCode(jpeg.get()) != TJERR_WARNING)
    return std::nullopt;
  return pixels;
}
}  // namespace

std::optional<Pixels> decode_image(std::string_view file) {
  using namespace std::string_view_literals;
  if (file.starts_with("\x89PNG")) return decode_png(file);
  if (file.starts_with("\xff\xd8")) return decode_jpeg(file);
  for (const std::string_view start : {"BM"sv, "GIF8"sv, "II*\0"sv, "MM\0*"sv}) {
    if (file.starts_with(start)) throw unsupported("BMP, GIF and TIFF images");
  }
  return std::nullopt;
}
}  // namespace skiff
