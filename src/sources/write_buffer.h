#pragma once
#include <string_view>

namespace skiff {
/// An option of every FileWrite: the most bytes of rows that are encoded as one chunk, and half of what the
/// open files of a partitioned write may hold.
inline constexpr std::string_view kWriteBufferOption = "skiff.writebuffer";
}  // namespace skiff
