#pragma once
#include <string_view>

namespace skiff {
/// An option of every FileWrite: the most memory that the unfinished files of a partitioned write may hold.
inline constexpr std::string_view kWriteBufferOption = "skiff.writebuffer";
}  // namespace skiff
