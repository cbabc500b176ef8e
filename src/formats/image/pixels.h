#pragma once
#include <optional>
#include <string_view>

#include "memory/buffer.h"

namespace skiff {
/// Row by row, a byte a channel: grey; or blue, green, red and perhaps alpha.
struct Pixels {
  int32_t height;
  int32_t width;
  int32_t channels;
  Buffer bytes{};
};

/// Nothing if the file is no image, or a damaged one. Throws SparkError for a kind that Skiff cannot read.
std::optional<Pixels> decode_image(std::string_view file);
}  // namespace skiff
