#pragma once
#include <stdexcept>

namespace skiff::parquet {
/// Reports bytes that break the format. The file table turns this into an error that names the file.
[[noreturn, gnu::cold, gnu::noinline]] inline void damaged(const char* how) { throw std::runtime_error(how); }

inline void require(bool sound, const char* otherwise) {
  if (!sound) damaged(otherwise);
}
}  // namespace skiff::parquet
