#pragma once
#include <cstdint>

namespace skiff {
enum class SaveMode : uint8_t { kErrorIfExists, kAppend, kOverwrite, kIgnore };
}  // namespace skiff
