#pragma once
#include <cstdlib>
#include <string>

namespace skiff {
/// `usual`, unless SKIFF_FUZZ_ITERATIONS asks for a long run.
inline int fuzz_iterations(int usual) {
  const char* count = std::getenv("SKIFF_FUZZ_ITERATIONS");
  return count != nullptr ? std::stoi(count) : usual;
}
}  // namespace skiff
