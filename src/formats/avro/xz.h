#pragma once
#include <string>
#include <string_view>

namespace skiff {
std::string xz_compressed(std::string_view bytes);
/// Throws std::runtime_error for damaged bytes, or for more than `most_bytes`.
std::string xz_decompressed(std::string_view stored, size_t most_bytes);
}  // namespace skiff
