#pragma once
#include <cstring>

namespace skiff {
template <class T>
T load_unaligned(const void* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}
}  // namespace skiff
